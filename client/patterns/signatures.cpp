#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

/// How other kinds of file start. Some would pass for a table.
constexpr auto signatures = std::to_array<std::pair<const char*, std::string_view>>({
    {R"(^\x89PNG)", "a PNG picture"},
    {R"(^GIF8[79]a)", "a GIF picture"},
    {R"(^\xff\xd8\xff)", "a JPEG picture"},
    {R"(^BM\C{4}\x00{4})", "a BMP picture"},
    {R"(^(II\*\x00|MM\x00\*))", "a TIFF picture"},
    {R"(^RIFF\C{4}WEBP)", "a WebP picture"},
    {R"(^P[14](\s+(#.*\n\s*)*[1-9]\d*){2}\s)", "a PBM picture"},
    {R"(^P[25](\s+(#.*\n\s*)*[1-9]\d*){3}\s)", "a PGM picture"},
    {R"(^P[36](\s+(#.*\n\s*)*[1-9]\d*){3}\s)", "a PPM picture"},
    {R"(#define \w+_width\C*_bits\[)", "an XBM picture"},
    {R"(^/\* XPM)", "an XPM picture"},
    {R"(^(<\?xml\C*)?<svg)", "an SVG picture"},
    {R"(^%PDF)", "a PDF document"},
    {R"(^\{\\rtf)", "an RTF document"},
    {R"(^PK\x03\x04)", "a ZIP archive, such as a spreadsheet"},
    {R"(^\xd0\xcf)", "an Office document"},
    {R"(^\x93NUMPY)", "a NumPy file"},
    {R"(^%%MatrixMarket)", "a Matrix Market file"},
});

}  // namespace

void refuse_other_formats(std::string_view bytes) {
  take_while(bytes, blanks);
  for (const auto& [signature, name] : signatures) {
    if (!Regex(signature, RE2::Latin1).test(bytes.substr(0, 1000))) continue;
    throw ledger::BadInput(
        "this is {}, which is not a pattern format. Save the cells as RLE, plaintext or CSV", name);
  }
}

}  // namespace client::patterns
