// Probes: points whose cells a run records after every step.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "pskel/containers/access.hpp"
#include "pskel/containers/coordinates.hpp"
#include "pskel/containers/numbers.hpp"
#include "pskel/runtime/buffer.hpp"

namespace pskel {
namespace detail {

// Probes as a run sees them, with no cell type.
class Traces {
 public:
  std::vector<Location> locations;  // One for each probe.
  std::vector<Point> points;        // The cells to record: the corners of each probe in turn.

  // Makes sure that adding so many steps cannot fail.
  virtual void reserve(Index steps) = 0;

  // Adds to one point's trace `steps` cells that lie `stride` cells apart.
  virtual void add(std::size_t point, const void* cells, Index stride, Index steps) = 0;

 protected:
  ~Traces() = default;
};

// Makes each probe's trace out of those of its corners, which come in any order.
class Blender {
 public:
  Blender(std::size_t cell_bytes, std::vector<Member> members);

  void add_probe(Traces& traces, const Location& location, int rank);

  // The cells of a probe that are now complete. They last until the next call.
  struct Cells {
    std::size_t probe;
    const void* first;
    Index stride;
    Index count;
  };
  Cells take(std::size_t point, const void* cells, Index stride, Index steps);

  // Also drops the corners that a failed run has left.
  void reserve(Index steps);

 private:
  struct Tap {
    std::size_t probe;
    double weight;
    std::vector<std::byte> waiting = {};  // For the probe's other corners.
  };

  std::size_t cell_bytes_;
  std::vector<Member> reals_;
  std::vector<Tap> taps_;
  std::vector<std::size_t> first_taps_{0};  // Of each probe, and then the end of the last.
  std::vector<std::byte> blended_;
};

void check_probe_number(Index number, std::size_t count);

template <class T>
class TracesOf final : public Traces {
 public:
  std::vector<std::vector<T>> cells;

  template <int Rank>
  explicit TracesOf(const std::vector<Coordinates<Rank>>& asked)
      : cells(asked.size()), blender_(sizeof(T), members_of<T>()) {
    for (const Coordinates<Rank>& point : asked) blender_.add_probe(*this, point.along, Rank);
  }

  void reserve(Index steps) override {
    blender_.reserve(steps);
    for (std::vector<T>& trace : cells) {
      const std::size_t needed = trace.size() + steps;
      if (needed > trace.capacity()) trace.reserve(larger(needed, 2 * trace.size()));
    }
  }

  void add(std::size_t point, const void* values, Index stride, Index steps) override {
    const Blender::Cells done = blender_.take(point, values, stride, steps);
    for (Index step = 0; step < done.count; ++step) {
      Slots<T, 1> cell;
      memcpy(static_cast<void*>(&cell[0]),
             static_cast<const std::byte*>(done.first) + step * done.stride * sizeof(T), sizeof(T));
      cells[done.probe].push_back(cell[0]);
    }
  }

 private:
  Blender blender_;
};

}  // namespace detail

/// Pass these to `run`. Each run adds to the traces, so that several short runs record what one
/// long run would. A point between cells records the linear interpolation of their real numbers,
/// and any other members from the nearest cell.
template <class T, int Rank>
class Probes {
 public:
  explicit Probes(const std::vector<Coordinates<Rank>>& points) : traces_(points) {
    detail::require_plain_cell<T>();
  }

  explicit Probes(const std::vector<Position<Rank>>& cells)
      : Probes(std::vector<Coordinates<Rank>>(cells.begin(), cells.end())) {}

  Probes(std::initializer_list<Coordinates<Rank>> points) : Probes(std::vector(points)) {}

  int size() const noexcept { return static_cast<int>(traces_.locations.size()); }

  /// Point k's cell after each step so far.
  const std::vector<T>& trace(int k) const {
    detail::check_probe_number(k, traces_.locations.size());
    return traces_.cells[k];
  }

  /// Empties the traces, and keeps the points.
  void clear() noexcept {
    for (std::vector<T>& trace : traces_.cells) trace.clear();
  }

 private:
  friend detail::Access;

  detail::TracesOf<T> traces_;
};

}  // namespace pskel
