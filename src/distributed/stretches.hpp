// The stretches of a dense array that a box of it is made of.
#pragma once

#include <vector>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail {

// A box's place along one axis of an array.
struct Interval {
  Index extent;
  Index begin;
  Index end;
};

// The fastest axis comes first.
inline std::vector<Interval> intervals_of(const Box& box, Point extent) {
  return {{extent.x, box.begin.x, box.end.x},
          {extent.y, box.begin.y, box.end.y},
          {extent.z, box.begin.z, box.end.z}};
}

// All have one length, and they are numbered in the order of memory.
class Stretches {
 public:
  explicit Stretches(std::vector<Interval> axes) : axes_(std::move(axes)) {
    bool is_joined = true;
    for (const Interval& axis : axes_) {
      (is_joined ? length_ : count_) *= axis.end - axis.begin;
      is_joined = is_joined && axis.end - axis.begin == axis.extent;
    }
    if (length_ == 0) count_ = 0;
  }

  Index count() const { return count_; }
  Index length() const { return length_; }

  // Where in the array a stretch starts.
  Index start(Index stretch) const {
    Index in_box = stretch * length_;
    Index offset = 0;
    Index stride = 1;
    for (const Interval& axis : axes_) {
      offset += (axis.begin + in_box % (axis.end - axis.begin)) * stride;
      in_box /= axis.end - axis.begin;
      stride *= axis.extent;
    }
    return offset;
  }

 private:
  std::vector<Interval> axes_;
  Index length_ = 1;
  Index count_ = 1;
};

}  // namespace pskel::detail
