#include "engines/openmp/leapfrog.hpp"

#include <algorithm>

namespace pskel::detail {

Leapfrogging::Leapfrogging(const Program& program)
    : roles_{*program.kernels.words, *program.kernels.words} {
  const Update& update = program.kernels.leapfrog;
  for (int number = 0; number < roles_[0].count; ++number) {
    if ((update.before >> number & 1) == 0) continue;
    Word& before = roles_[1].list[number];
    Word& now = roles_[1].list[number - update.lag];
    const auto offset = static_cast<int>(member_bytes_);
    now_.list[now_.count++] = {offset, now.bytes, now.place};
    before_.list[before_.count++] = {offset, before.bytes, before.place};
    member_bytes_ += now.bytes;
    std::swap(now.place, before.place);
  }
  for_each_box_around(program.domain.updated, program.domain.whole(), [&](const Box& held) {
    asides_.emplace_back(held, Allocation(Space::host, held.size().volume() * member_bytes_));
  });
}

void Leapfrogging::set_aside(const Patch& grid, const Box& held) const {
  for (const auto& [box, memory] : asides_) {
    copy_box(Patch::dense(memory.data(), box, member_bytes_), grid.split(&before_),
             held.within(box));
  }
  copy_box(grid.split(&before_), grid.split(&now_), held);
}

void Leapfrogging::put_back(const Patch& grid, const Box& held) const {
  for (const auto& [box, memory] : asides_) {
    copy_box(grid.split(&before_), Patch::dense(memory.data(), box, member_bytes_),
             held.within(box));
  }
}

void Leapfrogging::swap_back(const Patch& grid, const Box& cells) const {
  if (cells.empty()) return;
  for_each_point(cells.with(0, cells.begin.x, cells.begin.x + 1), [&](Point start) {
    for (int number = 0; number < now_.count; ++number) {
      std::byte* const now = grid.address(start, now_.list[number]);
      std::swap_ranges(now, now + cells.size().x * now_.list[number].bytes,
                       grid.address(start, before_.list[number]));
    }
  });
}

}  // namespace pskel::detail
