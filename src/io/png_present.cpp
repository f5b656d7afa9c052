// PNG, through libpng. Its errors arrive as exceptions thrown from its callbacks.
#include <png.h>

#include "io/formats.hpp"
#include "runtime/text.hpp"

namespace pskel::detail {
namespace {

[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) {
  throw IoError(text("bad PNG data: ", message));
}

void log_warning(png_structp /*png*/, png_const_charp message) {
  log_parts(LogLevel::warning, "libpng: ", message);
}

// libpng's state for reading or for writing one file.
class Codec {
 public:
  explicit Codec(bool reads) : reads_(reads) {
    const auto create = reads ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, nullptr, throw_error, log_warning);
    info = png_create_info_struct(png);
    if (info == nullptr) {
      release();
      throw IoError("libpng could not start");
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Its default is a million.
  }
  ~Codec() { release(); }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  void release() noexcept {
    reads_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  bool reads_;
};

// Reads up to the pixels, and asks for them as grey or RGB of 8 or 16 bits.
Contents read_header(InputFile& file, const Codec& codec) {
  const std::uint64_t file_bytes = file.bytes_left();
  png_structp png = codec.png;
  png_set_read_fn(png, &file, [](png_structp reader, png_bytep bytes, std::size_t count) {
    static_cast<InputFile*>(png_get_io_ptr(reader))->read(bytes, count);
  });
  png_read_info(png, codec.info);

  // Deflate shrinks nothing more than 1032 times, so a small file cannot ask for a vast grid.
  const std::vector<Index> extents{png_get_image_width(png, codec.info),
                                   png_get_image_height(png, codec.info)};
  const int pixel_bits = png_get_bit_depth(png, codec.info) * png_get_channels(png, codec.info);
  require_bytes(fit_shape(extents, 2), pixel_bits / 8.0L / 1032, file_bytes);

  png_set_expand(png);  // Palettes become colours, and 1 to 4 bits become 8.
  png_set_strip_alpha(png);
  png_set_swap(png);  // PNG has the high byte first.
  png_set_interlace_handling(png);
  png_read_update_info(png, codec.info);

  const CellFormat format{NumberKind::unsigned_integer, png_get_bit_depth(png, codec.info) / 8U,
                          static_cast<Channels>(png_get_channels(png, codec.info))};
  return {extents, format};
}

Contents inspect_png(InputFile& file) { return read_header(file, Codec(true)); }

Cells read_png(InputFile& file, Wanted wanted) {
  const Codec codec(true);
  png_structp png = codec.png;
  const auto [extents, format] = read_header(file, codec);
  Cells cells(fit_shape(extents, wanted.rank), format);
  const bool is_interlaced = png_get_interlace_type(png, codec.info) != PNG_INTERLACE_NONE;
  const int passes = is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1;
  for (int pass = 0; pass < passes; ++pass) {
    for (Index y = 0; y < extents[1]; ++y) {
      std::byte* const row = cells.data() + y * extents[0] * format.cell_bytes();
      png_read_row(png, reinterpret_cast<png_bytep>(row), nullptr);
    }
  }
  png_read_end(png, nullptr);
  return cells;
}

void write_png(OutputFile& file, const CellsView& cells) {
  const Codec codec(false);
  png_structp png = codec.png;
  const auto write = [](png_structp writer, png_bytep bytes, std::size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(writer))->write(bytes, count);
  };
  png_set_write_fn(png, &file, write, [](png_structp /*flushed_on_commit*/) {});

  const Point extent = cells.shape.extent;
  png_set_IHDR(png, codec.info, extent.x, extent.y, static_cast<int>(8 * cells.format.number_bytes),
               cells.format.channels == Channels::colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, codec.info);
  png_set_swap(png);  // PNG has the high byte first.
  for (Index y = 0; y < extent.y; ++y) {
    const std::byte* const row = cells.data + y * extent.x * cells.format.cell_bytes();
    png_write_row(png, reinterpret_cast<png_const_bytep>(row));
  }
  png_write_end(png, nullptr);
}

}  // namespace

Handlers png_handlers() { return {inspect_png, read_png, write_png}; }

}  // namespace pskel::detail
