#include "support/columns.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <pskel/io/files.hpp>

#include "io/formats.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"

namespace app {
namespace {

using namespace pskel::detail;

// Rodinia's names have no extension, and a NaN is best refused with its line. `load` does neither.
pskel::Array<float, 2> load_finite_text(const std::filesystem::path& path) {
  return naming_file("load", path, [&] {
    const Table table = read_table(InputFile(path).read_rest(),
                                   {.format = format_of<float>(), .finite_only = true});
    pskel::Array<float, 2> grid(table.width, table.rows);
    if (!grid.empty()) std::memcpy(grid.data(), table.numbers.data(), table.numbers.size());
    return grid;
  });
}

}  // namespace

pskel::Array<float, 2> load_square(const std::filesystem::path& path) {
  pskel::Array<float, 2> grid =
      find_format(path) != nullptr ? pskel::load<float, 2>(path) : load_finite_text(path);
  return naming_file("load", path, [&] {
    if (!std::ranges::all_of(grid, [](float value) { return std::isfinite(value); })) {
      throw pskel::Error("it holds a number that is not finite");
    }
    const std::int64_t side = std::llround(std::sqrt(grid.size()));
    if (grid.empty() || side * side != grid.size()) {
      throw pskel::Error(text("its ", grid.size(), " numbers fill no square grid"));
    }
    if (grid.width() != side && grid.width() != 1 && grid.height() != 1) {
      throw pskel::Error(text("a grid of ", grid.width(), " x ", grid.height(), " is not square"));
    }
    return pskel::Array<float, 2>::wrap(grid.data(), side, side).clone();
  });
}

}  // namespace app
