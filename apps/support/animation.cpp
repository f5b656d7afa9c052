#include "support/animation.hpp"

#include <pskel/io/files.hpp>

#include "support/files.hpp"
#include "support/text.hpp"
#include "support/zlib.hpp"

namespace app {
namespace {

std::string big_endian(std::uint64_t number, int length = 4) {
  std::string bytes;
  while (length-- > 0) bytes += static_cast<char>(number >> (8 * length));
  return bytes;
}

std::string chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(checksum(body));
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
  const std::string ending = ending_of(path);
  if (ending != ".png" && ending != ".apng")
    refuse_file("save", path, "an animation's name must end in .png or .apng");
  compressed("");  // It throws in a build without zlib.
  pskel::check_writable(path);
}

Frame make_frame(const Picture& picture) {
  constexpr int longest_side = 1280;
  const bool is_large = picture.width() > longest_side || picture.height() > longest_side;
  const Picture frame = is_large ? fit_within(picture, longest_side, longest_side) : picture;
  return {size_of(frame), compressed(filtered_rows(frame))};
}

void save_animation(const std::filesystem::path& path,
                    const std::map<std::int64_t, Frame>& frames) {
  if (frames.empty()) refuse_file("save", path, "no frame was taken");
  const Size size = frames.begin()->second.size;
  const std::string extents = big_endian(size.width) + big_endian(size.height);
  const std::string eight_bit_colour{8, 2, 0, 0, 0};
  const std::string play_for_ever = big_endian(0);
  const std::string at_the_corner = big_endian(0, 8);
  const std::string replace_all = big_endian(0, 2);

  std::string png = "\x89PNG\r\n\x1A\n";
  png += chunk("IHDR", extents + eight_bit_colour);
  png += chunk("acTL", big_endian(frames.size()) + play_for_ever);
  std::uint32_t sequence = 0;
  for (const auto& [key, frame] : frames) {
    const int ticks = key == frames.rbegin()->first ? frames_per_second : 1;  // The end lingers.
    std::string control = big_endian(sequence++);
    control.append(extents)
        .append(at_the_corner)
        .append(big_endian(ticks, 2))
        .append(big_endian(frames_per_second, 2))
        .append(replace_all);
    png += chunk("fcTL", control);
    if (key == frames.begin()->first) {
      png += chunk("IDAT", frame.pixels);
    } else {
      png += chunk("fdAT", big_endian(sequence++) + frame.pixels);
    }
  }
  png += chunk("IEND", "");
  pskel::save_bytes(path, png);
}

}  // namespace app
