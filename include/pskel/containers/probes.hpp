// Probes: points whose cells a run records after every step.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "pskel/containers/access.hpp"
#include "pskel/containers/offset.hpp"
#include "pskel/runtime/buffer.hpp"

namespace pskel {

/// Written `{x}`, `{x, y}` or `{x, y, z}`.
template <int Rank>
using Position = Offset<Rank>;

namespace detail {

// Probes as a run sees them, with no cell type.
class Traces {
 public:
  std::vector<Point> points;

  // Makes sure that adding so many steps cannot fail.
  virtual void reserve(Index steps) = 0;

  // Adds to one point's trace `steps` cells that lie `stride` cells apart.
  virtual void add(std::size_t point, const void* cells, Index stride, Index steps) = 0;

 protected:
  ~Traces() = default;
};

void check_probe_number(Index number, std::size_t count);

template <class T>
class TracesOf final : public Traces {
 public:
  std::vector<std::vector<T>> cells;

  void reserve(Index steps) override {
    for (std::vector<T>& trace : cells) {
      const std::size_t needed = trace.size() + steps;
      if (needed > trace.capacity()) trace.reserve(larger(needed, 2 * trace.size()));
    }
  }

  void add(std::size_t point, const void* values, Index stride, Index steps) override {
    for (Index step = 0; step < steps; ++step) {
      cells[point].push_back(static_cast<const T*>(values)[step * stride]);
    }
  }
};

}  // namespace detail

/// Pass these to `run`. Each run adds to the traces, so that several short runs record what one
/// long run would.
template <class T, int Rank>
class Probes {
 public:
  explicit Probes(const std::vector<Position<Rank>>& points) {
    detail::require_plain_cell<T>();
    for (const Position<Rank> point : points) traces_.points.push_back(detail::point_of(point));
    traces_.cells.resize(points.size());
  }

  Probes(std::initializer_list<Position<Rank>> points) : Probes(std::vector(points)) {}

  int size() const noexcept { return static_cast<int>(traces_.points.size()); }

  /// Point k's cell after each step so far.
  const std::vector<T>& trace(int k) const {
    detail::check_probe_number(k, traces_.points.size());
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
