#include "support/animation.hpp"

#include <vector>

#include "io/lines.hpp"
#include "io/streams.hpp"

#ifndef PSKEL_NO_ZLIB
#include <zlib.h>
#endif

namespace app {
namespace {

using pskel::detail::naming_file, pskel::detail::OutputFile;

#ifdef PSKEL_NO_ZLIB
std::string compressed(const std::string& /*bytes*/) {
  throw pskel::IoError("the apps were built without zlib: install zlib1g-dev and build them again");
}

std::uint32_t checksum(const std::string& /*bytes*/) { return compressed("").size(); }
#else
const Bytef* bytes_of(const std::string& text) {
  return reinterpret_cast<const Bytef*>(text.data());
}

std::string compressed(const std::string& bytes) {
  constexpr int effort = 4;  // Of 9. More is slow, and saves little.
  std::vector<Bytef> packed(compressBound(bytes.size()));
  uLongf length = packed.size();
  if (compress2(packed.data(), &length, bytes_of(bytes), bytes.size(), effort) != Z_OK)
    throw std::bad_alloc();
  return {packed.begin(), packed.begin() + static_cast<std::ptrdiff_t>(length)};
}

std::uint32_t checksum(const std::string& bytes) {
  return crc32_z(0, bytes_of(bytes), bytes.size());
}
#endif

std::string big_endian(std::uint64_t number, int length = 4) {
  std::string bytes;
  while (length-- > 0) bytes += static_cast<char>(number >> (8 * length));
  return bytes;
}

void write_chunk(OutputFile& file, const char* type, const std::string& data) {
  const std::string body = type + data;
  file.write(big_endian(data.size()) + body + big_endian(checksum(body)));
}

// PNG's filter 2 stores each byte less the one above it, which is small in a smooth picture.
std::string filtered_rows(const Picture& picture) {
  const std::size_t row_bytes = sizeof(pskel::Rgb8) * picture.width();
  const auto* byte = reinterpret_cast<const unsigned char*>(picture.data());
  std::string rows;
  for (int y = 0; y < picture.height(); ++y) {
    rows += '\2';
    for (std::size_t index = 0; index < row_bytes; ++index, ++byte) {
      rows += static_cast<char>(*byte - (y > 0 ? *(byte - row_bytes) : 0));
    }
  }
  return rows;
}

}  // namespace

void check_animation_path(const std::filesystem::path& path) {
  naming_file("save", path, [&] {
    const std::string ending = pskel::detail::lower_case(path.extension().string());
    if (ending != ".png" && ending != ".apng") {
      throw pskel::IoError("an animation's name must end in .png or .apng");
    }
    compressed("");  // It throws in a build without zlib.
    const OutputFile never_committed(path);
  });
}

Frame make_frame(const Picture& picture) {
  constexpr int longest_side = 1280;
  const bool is_large = picture.width() > longest_side || picture.height() > longest_side;
  const Picture frame = is_large ? fit_within(picture, longest_side, longest_side) : picture;
  return {size_of(frame), compressed(filtered_rows(frame))};
}

void save_animation(const std::filesystem::path& path,
                    const std::map<std::int64_t, Frame>& frames) {
  naming_file("save", path, [&] {
    if (frames.empty()) throw pskel::IoError("no frame was taken");
    const Size size = frames.begin()->second.size;
    const std::string extents = big_endian(size.width) + big_endian(size.height);
    const std::string eight_bit_colour{8, 2, 0, 0, 0};
    const std::string play_for_ever = big_endian(0);
    const std::string at_the_corner = big_endian(0, 8);
    const std::string replace_all = big_endian(0, 2);

    OutputFile file(path);
    file.write("\x89PNG\r\n\x1A\n");
    write_chunk(file, "IHDR", extents + eight_bit_colour);
    write_chunk(file, "acTL", big_endian(frames.size()) + play_for_ever);
    std::uint32_t sequence = 0;
    for (const auto& [key, frame] : frames) {
      const int ticks = key == frames.rbegin()->first ? frames_per_second : 1;  // The end lingers.
      std::string control = big_endian(sequence++);
      control.append(extents)
          .append(at_the_corner)
          .append(big_endian(ticks, 2))
          .append(big_endian(frames_per_second, 2))
          .append(replace_all);
      write_chunk(file, "fcTL", control);
      if (key == frames.begin()->first) {
        write_chunk(file, "IDAT", frame.pixels);
      } else {
        write_chunk(file, "fdAT", big_endian(sequence++) + frame.pixels);
      }
    }
    write_chunk(file, "IEND", "");
    file.commit();
  });
}

}  // namespace app
