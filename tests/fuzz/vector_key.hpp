// The key of the test vectors, and the only tree and state that the seeds have it sign.
#pragma once

#include "ledger/log/checkpoint.hpp"

inline const ledger::VerifierKey vector_key =
    ledger::VerifierKey::parse("example.org/life+05a865b7+AVexpcONw1Nn6NlTQqBhJGnjn+5Thd6sV6e937KtOXN6")
        .value();
inline const ledger::TreeHead signed_head{
    300, ledger::Hash::parse("456326aabc2ca74fe2b73be1db9ff95b3f2ffd80a38484373091da906432ee4d").value()};
inline const ledger::Hash signed_state =
    ledger::Hash::parse("9cca998592f71004ed2c4d103135e54b1ce093e5e094e9c07968798af01d9f0e").value();
