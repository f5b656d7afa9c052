// How a leapfrog is updated in place.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "pskel/engines/program.hpp"

namespace pskel::detail {

// It writes each new `now` over the `before`, and the two swap their roles. A
// fixed cell must show its `now` in both roles, so its `before` waits here during a pass.
class Leapfrogging {
 public:
  explicit Leapfrogging(const Program& program);

  const Words* roles_after(int levels) const { return &roles_.at(levels % 2); }

  void set_aside(const Patch& grid, const Box& held) const;
  void put_back(const Patch& grid, const Box& held) const;

  // After an odd count of levels, moves the words of updated cells back to their own arrays.
  void swap_back(const Patch& grid, const Box& cells) const;

 private:
  std::array<Words, 2> roles_;
  Words now_;  // These two are the members by themselves, as if each were the whole cell.
  Words before_;
  std::size_t member_bytes_ = 0;
  std::vector<std::pair<Box, Allocation>> asides_;
};

}  // namespace pskel::detail
