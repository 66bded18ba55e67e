#include <fmt/format.h>
#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "client/patterns/write.hpp"
#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace client::patterns {
namespace {

using Pixels = std::vector<std::uint8_t>;

/// In the order of `colours`.
enum Paint : std::uint8_t { background, dead, alive, marked, paint_count };
constexpr std::array<std::uint32_t, paint_count> colours{0x0d1117, 0x171e27, 0x4ade80, 0xfbbf24};

std::uint8_t channel(Paint paint, int index) {
  return static_cast<std::uint8_t>(colours[paint] >> (16 - 8 * index));
}

int choose_scale(life::Size board, int wanted) {
  constexpr int default_pixels = 600;
  const int side = std::max(board.width, board.height);
  const int scale = wanted > 0 ? wanted : std::clamp((default_pixels + side / 2) / side, 1, 80);
  if (scale > life::max_side / side) {
    throw ledger::BadInput("at a scale of {}, the picture is past the limit of {} pixels a side", scale,
                           life::max_side);
  }
  return scale;
}

/// Smaller cells have no gaps between them, which would hide the cells.
constexpr int min_scale_with_gaps = 5;
constexpr double tile_inset = 0.05;
constexpr double tile_corner = 0.2;

/// A cell's pixels in each paint, as indices into a palette.
using Sprites = std::array<Pixels, paint_count>;

/// Squares on the background colour. The palette is `colours`.
Sprites flat_sprites(int scale) {
  const int side = scale >= min_scale_with_gaps ? scale - 1 : scale;
  Sprites sprites;
  sprites.fill(Pixels(static_cast<std::size_t>(scale) * scale, background));
  for (const Paint paint : {alive, marked}) {
    for (std::ptrdiff_t y = 0; y < side; ++y) std::fill_n(sprites[paint].begin() + y * scale, side, paint);
  }
  return sprites;
}

/// The smooth palette fades from the background to each paint in this many steps.
constexpr int shades = 16;

Pixels smooth_palette() {
  Pixels palette;
  for (const Paint paint : {background, dead, alive, marked}) {
    for (int shade = 0; shade < shades; ++shade) {
      for (int i = 0; i < 3; ++i) {
        const double mixed = std::lerp(channel(background, i), channel(paint, i), shade / (shades - 1.0));
        palette.push_back(static_cast<std::uint8_t>(std::lround(mixed)));
      }
    }
  }
  return palette;
}

/// How much of a pixel a rounded tile covers, from the distance between its centre and the tile's edge.
double tile_coverage(int x, int y, int scale) {
  if (scale < min_scale_with_gaps) return 1;
  const double radius = tile_corner * scale;
  const double straight = (0.5 - tile_inset) * scale - radius;
  const auto beyond = [&](int pixel) {
    return std::max(std::abs(pixel + 0.5 - scale / 2.0) - straight, 0.0);
  };
  return std::clamp(radius - std::hypot(beyond(x), beyond(y)) + 0.5, 0.0, 1.0);
}

Sprites smooth_sprites(int scale) {
  Sprites sprites;
  for (int pixel = 0; pixel < scale * scale; ++pixel) {
    const auto shade = std::lround(tile_coverage(pixel % scale, pixel / scale, scale) * (shades - 1));
    for (const Paint paint : {dead, alive, marked}) {
      sprites[paint].push_back(static_cast<std::uint8_t>(long{paint} * shades + shade));
    }
  }
  return sprites;
}

Pixels rasterise(const life::Board& board, const std::vector<life::Cell>& marks, const Sprites& sprites,
                 std::size_t scale) {
  const std::size_t width = scale * board.width();
  Pixels pixels(width * scale * board.height());
  const auto stamp = [&](life::Cell cell, Paint paint) {
    for (std::size_t y = 0; y < scale; ++y) {
      std::copy_n(&sprites[paint][y * scale], scale,
                  &pixels.at((cell.y * scale + y) * width + cell.x * scale));
    }
  };
  for (int y = 0; y < board.height(); ++y) {
    for (int x = 0; x < board.width(); ++x) stamp({x, y}, board.alive({x, y}) ? alive : dead);
  }
  for (const life::Cell cell : marks) stamp(cell, marked);
  return pixels;
}

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : ledger::printable(text)) {
    safe += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return safe;
}

/// One rectangle for each run of live cells in a row.
std::string live_path(const life::Board& board) {
  std::string path;
  life::Cell start;
  int length = 0;
  const auto close_run = [&] {
    if (length > 0)
      fmt::format_to(std::back_inserter(path), "M{0} {1}h{2}v1h-{2}z", start.x, start.y, length);
    length = 0;
  };
  life::for_each_live_cell(board, [&](life::Cell cell) {
    if (cell != life::Cell{start.x + length, start.y}) close_run();
    if (length++ == 0) start = cell;
  });
  close_run();
  return path;
}

void check_gif(int status) {
  if (status == GIF_ERROR) throw ledger::IoError("cannot encode the GIF");
}

}  // namespace

std::string to_svg(const life::Board& board, const PictureOptions& options) {
  const int scale = choose_scale(board.size(), options.scale);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}" role="img">)"
      "\n<title>{}</title>\n",
      scale * board.width(), scale * board.height(), board.width(), board.height(),
      xml_text(options.title.empty() ? ledger::counted(board.population(), "live cell") : options.title));
  const auto add_path = [&svg](Paint paint, std::string_view outline) {
    if (!outline.empty()) svg += fmt::format("<path fill=\"#{:06x}\" d=\"{}\"/>\n", colours[paint], outline);
  };
  add_path(dead, fmt::format("M0 0H{}V{}H0z", board.width(), board.height()));
  add_path(alive, live_path(board));
  for (const life::Cell cell : options.marked)
    add_path(marked, fmt::format("M{} {}h1v1h-1z", cell.x, cell.y));

  if (scale >= min_scale_with_gaps) {
    svg +=
        fmt::format(R"(<path stroke="#{:06x}" stroke-width="{}" d=")", colours[background], 2 * tile_inset);
    for (int x = 0; x <= board.width(); ++x) svg += fmt::format("M{} 0V{}", x, board.height());
    for (int y = 0; y <= board.height(); ++y) svg += fmt::format("M0 {}H{}", y, board.width());
    svg += "\"/>\n";
  }
  return svg + "</svg>\n";
}

std::string to_png(const life::Board& board, const PictureOptions& options) {
  const int scale = choose_scale(board.size(), options.scale);
  const Pixels pixels = rasterise(board, options.marked, smooth_sprites(scale), scale);
  const Pixels palette = smooth_palette();
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(scale * board.width()),
                  .height = static_cast<png_uint_32>(scale * board.height()),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = shades * paint_count};

  // Most boards compress to far less than this guess. If it is too small, libpng reports the size it needs.
  png_alloc_size_t size = pixels.size() / 4 + 1024;
  for (std::string png; png.size() < size;) {
    png.resize(size);
    if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, palette.data()) != 0) {
      return png.substr(0, size);
    }
  }
  throw ledger::IoError("cannot encode the PNG: {}", image.message);
}

struct Animation::Encoder {
  struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  life::Size board;
  int scale = 0;
  int delay_centiseconds = 0;
  Sprites sprites;
  std::string bytes;
  std::unique_ptr<GifFileType, Close> file;
};

Animation::Animation(life::Size board, const PictureOptions& options)
    : encoder_(std::make_unique<Encoder>()) {
  Encoder& gif = *encoder_;
  gif.board = board;
  gif.scale = choose_scale(board, options.scale);
  // Browsers slow anything shorter than 2 down to 10.
  gif.delay_centiseconds = std::max(2, 100 / options.frames_per_second);
  gif.sprites = flat_sprites(gif.scale);

  const auto append = [](GifFileType* file, const GifByteType* data, int size) {
    static_cast<std::string*>(file->UserData)->append(data, data + size);
    return size;
  };
  gif.file.reset(EGifOpen(&gif.bytes, append, nullptr));
  if (!gif.file) throw std::bad_alloc();
  EGifSetGifVersion(gif.file.get(), true);

  std::array<GifColorType, paint_count> palette{};
  for (const Paint paint : {background, dead, alive, marked}) {
    palette[paint] = {channel(paint, 0), channel(paint, 1), channel(paint, 2)};
  }
  const ColorMapObject map{.ColorCount = paint_count, .BitsPerPixel = 2, .Colors = palette.data()};
  check_gif(EGifPutScreenDesc(gif.file.get(), gif.scale * board.width, gif.scale * board.height, 8,
                              background, &map));

  constexpr std::string_view application = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
  check_gif(EGifPutExtensionLeader(gif.file.get(), APPLICATION_EXT_FUNC_CODE));
  check_gif(EGifPutExtensionBlock(gif.file.get(), application.size(), application.data()));
  check_gif(EGifPutExtensionBlock(gif.file.get(), loop_for_ever.size(), loop_for_ever.data()));
  check_gif(EGifPutExtensionTrailer(gif.file.get()));
}

Animation::~Animation() = default;

std::uint64_t Animation::max_frames() const {
  constexpr std::uint64_t max_pixels = std::uint64_t{1} << 32;
  constexpr std::uint64_t frame_limit = 100'000;
  const GifFileType& file = *encoder_->file;
  return std::min(frame_limit, max_pixels / file.SWidth / file.SHeight);
}

void Animation::add(const life::Board& board, const std::vector<life::Cell>& marks) {
  contract::invariant(board.size() == encoder_->board, "the frames are of one size");
  GifFileType* const file = encoder_->file.get();
  const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                     .DelayTime = encoder_->delay_centiseconds,
                                     .TransparentColor = NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check_gif(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

  Pixels pixels = rasterise(board, marks, encoder_->sprites, encoder_->scale);
  check_gif(EGifPutImageDesc(file, 0, 0, file->SWidth, file->SHeight, false, nullptr));
  check_gif(EGifPutLine(file, pixels.data(), static_cast<int>(pixels.size())));
}

std::string Animation::finish() {
  check_gif(EGifCloseFile(encoder_->file.release(), nullptr));
  return std::move(encoder_->bytes);
}

}  // namespace client::patterns
