#pragma once

// Prepares text for a search that ignores case, accents and apostrophes, in any script.

#include <string>
#include <string_view>
#include <vector>

namespace ledger {

/// The form in which texts are compared: "Zoë’s Łódź-2" becomes "zoes lodz 2". It may end inside a character.
[[nodiscard]] std::string search_form(std::string_view text);

/// The search form of the text from each of its words to its end, longest first.
[[nodiscard]] std::vector<std::string> search_forms_by_word(std::string_view text);

}  // namespace ledger
