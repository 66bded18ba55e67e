#include "ledger/base/search_text.hpp"

#include <unicode/brkiter.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>

#include <memory>
#include <mutex>

#include "ledger/base/errors.hpp"

namespace ledger {
namespace {

// Apostrophes go first, because NFKD turns some into a space. Marks that are vowels, as in Hindi, stay.
constexpr const char16_t* folding_rules =
    uR"(
[\u0027\u0060\u00B4\u02B9\u02BB-\u02BF\u055A\u05F3\u2018\u2019\u201B\u2032\uFF07] > ;
::NFKD;
[[[:Mn:]&[[:Diacritic:][\u0653-\u0655]]][:Default_Ignorable_Code_Point:]\u0640] > ;
[[:White_Space:][:Dash_Punctuation:][:Connector_Punctuation:]]+ > ' ';
::Latin-ASCII;
)";

/// NFKD can make a text many times as long.
constexpr std::size_t max_form_bytes = 64;

template <typename Tool>
std::unique_ptr<Tool> require_made(Tool* tool, const UErrorCode& status) {
  std::unique_ptr<Tool> made(tool);
  if (U_FAILURE(status) != 0) throw IoError("ICU cannot prepare a search: {}", u_errorName(status));
  return made;
}

std::string folded(icu::UnicodeString text) {
  static const auto folding = [] {
    UErrorCode status = U_ZERO_ERROR;
    UParseError place;
    return require_made(
        icu::Transliterator::createFromRules("search", folding_rules, UTRANS_FORWARD, place, status), status);
  }();
  // ICU does not promise that threads can share a transliterator.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  folding->transliterate(text);
  std::string bytes;
  text.foldCase().trim().toUTF8String(bytes);
  return bytes.substr(0, max_form_bytes);
}

}  // namespace

std::string search_form(std::string_view text) { return folded(icu::UnicodeString::fromUTF8(text)); }

std::vector<std::string> search_forms_by_word(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const auto words =
      require_made(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status), status);
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(text);
  words->setText(whole);

  std::vector<std::string> forms;
  for (int at = 0; at < whole.length(); at = whole.moveIndex32(at, 1)) {
    // ICU takes "l'étoile" and "slow_burn" for one word each.
    if (words->isBoundary(at) == 0 && u_ispunct(whole.char32At(at - 1)) == 0) continue;
    if (at > 0 && u_ispunct(whole.char32At(at)) != 0) continue;
    std::string form = folded(whole.tempSubString(at));
    if (!form.empty() && (forms.empty() || form != forms.back())) forms.push_back(std::move(form));
  }
  return forms;
}

}  // namespace ledger
