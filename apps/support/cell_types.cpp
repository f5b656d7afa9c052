#include "support/cell_types.hpp"

#include <array>
#include <complex>

namespace app {
namespace {

template <class T, int Rank>
Output copied_output(const std::string& from, const std::string& to) {
  return numbers_output(to, [grid = pskel::load<T, Rank>(from)] { return grid; });
}

}  // namespace

Size size_of(const pskel::FileInfo& info) {
  return {info.width(), info.height(), info.depth(), info.rank()};
}

Output converted_output(const std::string& from, const std::string& to) {
  const pskel::FileInfo info = pskel::inspect(from);
  if (info.holds<pskel::Rgb8>()) {
    return is_picture_path(to) ? copied_output<pskel::Rgb8, 2>(from, to)
                               : copied_output<std::uint8_t, 2>(from, to);
  }
  if (info.holds<pskel::Rgb16>()) {
    return is_picture_path(to) ? copied_output<pskel::Rgb16, 2>(from, to)
                               : copied_output<std::uint16_t, 2>(from, to);
  }
  using OtherTypes = std::tuple<bool, long double, std::complex<float>, std::complex<double>,
                                std::complex<long double>>;
  Output output;
  for_each_type(std::tuple_cat(NumberTypes(), OtherTypes()), [&]<class T>(T /*sample*/) {
    if (!info.holds<T>()) return;
    constexpr std::array by_rank{copied_output<T, 1>, copied_output<T, 2>, copied_output<T, 3>};
    output = by_rank.at(info.rank() - 1)(from, to);
  });
  if (!output.save) throw pskel::IoError("cannot convert '" + from + "': its cell type is unknown");
  return output;
}

}  // namespace app
