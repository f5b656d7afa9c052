#include "engines/parts.hpp"

#include <cstring>

#include "pskel/engines/openmp/tuning.hpp"
#include "pskel/runtime/copy.hpp"
#include "pskel/runtime/device.hpp"
#include "runtime/cuda_api.hpp"

namespace pskel::detail {
namespace {

// In bytes: a row's length and the counts of rows and planes, and each side's pitches.
struct Copy {
  std::byte* to;
  const std::byte* from;
  Point size;
  Strides to_pitch;
  Strides from_pitch;

  // Rows that follow each other on both sides are one long row.
  void join_rows() {
    for (int joined = 0; joined < 2; ++joined) {
      if (size.y > 1 && (size.x != to_pitch.row || size.x != from_pitch.row)) return;
      size = {size.x * size.y, size.z, 1};
      to_pitch = {to_pitch.plane, to_pitch.plane * size.y};
      from_pitch = {from_pitch.plane, from_pitch.plane * size.y};
    }
  }
};

void copy_on_host(const Copy& copy) {
  constexpr Index chunk = copy_piece_bytes;
  const Index chunks = (copy.size.x + chunk - 1) / chunk;
  const int threads = copy.size.volume() > 8 * chunk ? cpu_info().threads : 1;
#pragma omp parallel for collapse(3) num_threads(threads)
  for (Index z = 0; z < copy.size.z; ++z) {
    for (Index y = 0; y < copy.size.y; ++y) {
      for (Index number = 0; number < chunks; ++number) {
        const Point start{number * chunk, y, z};
        std::memcpy(copy.to + copy.to_pitch.offset(start),
                    copy.from + copy.from_pitch.offset(start),
                    smaller(chunk, copy.size.x - start.x));
      }
    }
  }
}

// Split rows are copied word by word.
void copy_rows(const Patch& to, const Patch& from, const Box& cells) {
  const Point size = cells.size();
  const Index rows = larger<Index>(copy_piece_bytes / (size.x * to.cell_bytes), 1);
  const Tiling pieces(cells, {size.x, rows, larger<Index>(rows / size.y, 1)});
  const int threads = pieces.count() > 8 ? cpu_info().threads : 1;
#pragma omp parallel for num_threads(threads)
  for (Index number = 0; number < pieces.count(); ++number) copy_box(to, from, pieces[number]);
}

// The GPU has only structs, so these cross the bus from or to a copy on the host.
void copy_split_piece(const Patch& to, const Patch& from, const Box& cells, Transfers& transfers) {
  if (to.side == from.side) return copy_rows(to, from, cells);
  const Allocation memory(Space::host, cells.size().volume() * to.cell_bytes);
  const Patch structs = Patch::dense(memory.data(), cells, to.cell_bytes);
  copy_piece(structs, from, {cells, {}}, transfers);
  if (from.side == Side::device) wait_for(transfers.stream);
  copy_piece(to, structs, {cells, {}}, transfers);
  if (to.side == Side::device) wait_for(transfers.stream);
}

void queue_on_gpu(const Copy& copy, CopyDirection direction, StreamHandle stream) {
  // CUDA takes no pitch that is past an int. Rows that long are few.
  if (copy.size.y * copy.size.z == 1 ||
      larger(copy.to_pitch.row, copy.from_pitch.row) > INT32_MAX) {
    return for_each_point({{}, copy.size.with(0, 1)}, [&](Point row) {
      queue_copy(direction, copy.to + copy.to_pitch.offset(row),
                 copy.from + copy.from_pitch.offset(row), copy.size.x, stream);
    });
  }
  const auto pitched = [](const std::byte* cells, Strides pitch) {
    return cuda_api::Pitched{const_cast<std::byte*>(cells), static_cast<std::size_t>(pitch.row),
                             static_cast<std::size_t>(pitch.plane / pitch.row)};
  };
  const std::array size{static_cast<std::size_t>(copy.size.x),
                        static_cast<std::size_t>(copy.size.y),
                        static_cast<std::size_t>(copy.size.z)};
  const int status = cuda_api::copy_box(direction, pitched(copy.to, copy.to_pitch),
                                        pitched(copy.from, copy.from_pitch), size, stream);
  if (status != cuda_api::success)
    log_and_throw(CudaCopyError(status, direction, copy.size.volume()));
}

}  // namespace

int slab_axis(const Domain& domain) {
  return domain.extent.z > 1 ? 2 : domain.extent.y > 1 ? 1 : 0;
}

Box with_halo(const Domain& whole, const Box& owned, std::int64_t steps) {
  Box stored = owned;
  for (int axis = 0; axis < whole.rank; ++axis) {
    if (owned.size()[axis] == whole.extent[axis]) continue;
    stored = stored.with(axis, owned.begin[axis] - whole.halo_towards(2 * axis, steps),
                         owned.end[axis] + whole.halo_towards(2 * axis + 1, steps));
  }
  return stored.within(whole.present);
}

Domain part_of(const Domain& whole, const Box& stored) {
  Domain part = whole;
  part.extent = stored.size();
  part.origin = whole.position(stored.begin);
  part.inner = part.whole().grown(part.halo(-1));
  for (int axis = 0; axis < whole.rank; ++axis) {
    const Index begin = stored.begin[axis];
    const Index length = part.extent[axis];
    if (begin == 0 && length == whole.extent[axis]) continue;
    part.present = part.present.with(axis, 0, length);
    part.updated = part.updated.with(axis, larger<Index>(whole.updated.begin[axis] - begin, 0),
                                     smaller(whole.updated.end[axis] - begin, length));
    const int low = 2 * axis;
    if (begin != whole.present.begin[axis]) part.edges[low] = {};
    if (stored.end[axis] != whole.present.end[axis]) part.edges[low + 1] = {};
  }
  return part;
}

std::vector<Piece> pieces_of(const Domain& whole, const Box& stored, const Box& source) {
  if (stored.empty() || source.empty()) return {};
  const Point extent = whole.extent;
  Box periods;
  for (int axis = 0; axis < 3; ++axis) {
    const Index before = (larger<Index>(-stored.begin[axis], 0) + extent[axis] - 1) / extent[axis];
    periods = periods.with(axis, -before, (stored.end[axis] - 1) / extent[axis] + 1);
  }
  std::vector<Piece> pieces;
  for_each_point(periods, [&](Point period) {
    const Point shift{period.x * extent.x, period.y * extent.y, period.z * extent.z};
    const Box cells = stored.within(source.moved(shift));
    if (!cells.empty()) pieces.push_back({cells, shift});
  });
  return pieces;
}

void copy_piece(const Patch& to, const Patch& from, const Piece& piece, Transfers& transfers) {
  if (piece.cells.empty()) return;
  if (to.words != nullptr || from.words != nullptr) {
    return copy_split_piece(to, from.moved(piece.shift), piece.cells, transfers);
  }
  const auto bytes = static_cast<Index>(to.cell_bytes);
  const auto in_bytes = [&](Strides cells) {
    return Strides{cells.row * bytes, cells.plane * bytes};
  };
  const Point size = piece.cells.size();
  Copy copy{to.address(piece.cells.begin), from.address(piece.cells.begin - piece.shift),
            size.with(0, size.x * bytes), in_bytes(to.strides), in_bytes(from.strides)};
  copy.join_rows();

  if (to.side == from.side) {
    if (to.side == Side::host) return copy_on_host(copy);
    return queue_on_gpu(copy, CopyDirection::device_to_device, transfers.stream);
  }
  const bool to_host = to.side == Side::host;
  queue_on_gpu(copy, to_host ? CopyDirection::device_to_host : CopyDirection::host_to_device,
               transfers.stream);
  (to_host ? transfers.bytes_to_host : transfers.bytes_to_device) += copy.size.volume();
}

}  // namespace pskel::detail
