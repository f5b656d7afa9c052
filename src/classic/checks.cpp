#include "classic/checks.hpp"

#include <cstring>
#include <vector>

#include "classic/registry.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel::detail::classic {
namespace {

// As the program writes it. An Array's indices go against the order of memory.
std::string as_written(Point point, const BadIndex& bad) {
  if (bad.is_args || bad.rank < 2) return to_string(point, larger(bad.rank, 1));
  return to_string(bad.rank == 2 ? Point{point.y, point.x} : Point{point.z, point.y, point.x},
                   bad.rank);
}

// Where a slice lies in the container that it was first cut from.
Box place_in(const Memory& memory, const Handle& handle) {
  const auto* const start = static_cast<const std::byte*>(memory.cells.data());
  const auto cell =
      static_cast<Index>((static_cast<std::byte*>(handle.host.first) - start) / handle.cell_bytes);
  const auto [row, plane] = handle.host.strides;
  const Point corner{cell % row, cell % plane / row, cell / plane};
  return {corner, corner + handle.extent};
}

}  // namespace

void refuse_index(const BadIndex& bad) {
  const std::string index = as_written(bad.index, bad);
  const std::string name = bad.rank == 0 ? "a mask"
                                         : text(bad.is_args ? "an Args" : "an Array",
                                                bad.rank > 1 ? text(bad.rank, "D") : "");
  if (!Box{{}, bad.extent}.contains(bad.index)) {
    throw ShapeError(text("the index ", index, " is outside ", name,
                          ", whose indices must be below ", as_written(bad.extent, bad)));
  }
  if (!bad.has_cells) {
    throw Error(text(name, " has no cells where it is used: they have been freed, or it needs ",
                     "copyToDevice() before the arguments go into the Stencil or Map"));
  }
  throw ShapeError(
      text("the kernel uses cell ", index, ", which its part of a tiled or ",
           "partitioned run does not have: give the mask a range as far as the kernel ",
           "reads, and write only the kernel's own cell"));
}

void refuse_changed_arguments() {
  throw Error(
      "the kernel changes its arguments, so its result depends on the order of the cells: take "
      "them by value, keep the state in an Args, or use a sequential method");
}

void require_unchanged(const void* arguments, std::size_t bytes,
                       const std::function<void()>& call_kernel) {
  const auto* const first = static_cast<const std::byte*>(arguments);
  const std::vector before(first, first + bytes);
  call_kernel();
  if (std::memcmp(before.data(), arguments, bytes) != 0) refuse_changed_arguments();
}

void require_separate_grids(const Handle& input, const Handle& output, std::size_t reach) {
  const std::shared_ptr<Memory> memory = find_memory(input.host.block);
  if (!memory || input.host.block != output.host.block) return;
  const Box read = place_in(*memory, input);
  const Box written = place_in(*memory, output);
  if (read.within(written).empty() || (read == written && reach == 0)) return;
  throw Error(
      "the input and the output share cells, so the result depends on the order of the cells: give "
      "the output cells of its own, or use a sequential method");
}

}  // namespace pskel::detail::classic
