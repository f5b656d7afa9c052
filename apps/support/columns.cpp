#include "support/columns.hpp"

#include <cmath>
#include <cstring>
#include <pskel/io/files.hpp>

#include "io/formats.hpp"
#include "io/table.hpp"
#include "runtime/text.hpp"
#include "support/precision.hpp"

namespace app {
namespace {

using namespace pskel::detail;

// Rodinia's names have no extension, and a NaN is best refused with its line. `load` does neither.
template <class Real>
pskel::Array<Real, 2> load_finite_text(const std::filesystem::path& path) {
  return naming_file("load", path, [&] {
    const Table table =
        read_table(InputFile(path).read_rest(), {.format = format_of<Real>(), .finite_only = true});
    pskel::Array<Real, 2> grid(table.width, table.rows);
    if (!grid.empty()) std::memcpy(grid.data(), table.numbers.data(), table.numbers.size());
    return grid;
  });
}

}  // namespace

template <class Real>
pskel::Array<Real, 2> load_square(const std::filesystem::path& path) {
  if (find_format(path) != nullptr) require_doubles_suffice(path, pskel::inspect(path));
  pskel::Array<Real, 2> grid =
      find_format(path) != nullptr ? pskel::load<Real, 2>(path) : load_finite_text<Real>(path);
  return naming_file("load", path, [&] {
    if (!all_finite(grid)) {
      throw pskel::Error("it holds a number that is not finite");
    }
    const std::int64_t side = std::llround(std::sqrt(grid.size()));
    if (grid.empty() || side * side != grid.size()) {
      throw pskel::Error(text("its ", grid.size(), " numbers fill no square grid"));
    }
    if (grid.width() != side && grid.width() != 1 && grid.height() != 1) {
      throw pskel::Error(text("a grid of ", grid.width(), " x ", grid.height(), " is not square"));
    }
    return pskel::Array<Real, 2>::wrap(grid.data(), side, side).clone();
  });
}

template pskel::Array<float, 2> load_square(const std::filesystem::path&);
template pskel::Array<double, 2> load_square(const std::filesystem::path&);

bool square_fits_floats(const std::filesystem::path& path) {
  return find_format(path) != nullptr && fits_floats(pskel::inspect(path));
}

}  // namespace app
