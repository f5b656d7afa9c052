#include "engines/injecting.hpp"

#include <algorithm>
#include <span>

namespace pskel::detail {
namespace {

// The number of the word that holds a member.
int word_of(const Member& member, const Words& words) {
  int number = 0;
  while (words.list[number].offset + words.list[number].bytes <= member.offset) ++number;
  return number;
}

std::byte* address_of(const Member& member, const Patch& patch, Point cell) {
  if (patch.words == nullptr) return patch.address(cell) + member.offset;
  const Word word = patch.words->list[word_of(member, *patch.words)];
  return patch.address(cell, word) + (member.offset - word.offset);
}

}  // namespace

Injecting when_to_inject(const SourceList* sources, const Kernels& kernels) {
  if (sources == nullptr || sources->all.empty()) return Injecting::never;
  const auto must_wait = [&](const PointSource& source) {
    return (kernels.changed_last >> word_of(source.member, *kernels.words) & 1) == 0;
  };
  return kernels.is_in_place && std::ranges::any_of(sources->all, must_wait) ? Injecting::after_pass
                                                                             : Injecting::at_once;
}

void inject(const Pass& pass, int level, const Box& cells, const Patch& patch) {
  if (pass.injection.count == 0 || cells.empty()) return;
  const Moment next = moment_after(pass.start.step, pass.start.stage + level, pass.domain.stages);
  if (next.stage != 0) return;
  const Injection near = pass.injection.near(pass.domain, cells);
  for (const Inlet& inlet : std::span(near.inlets, near.count)) {
    for_each_image(pass.domain, cells, inlet.cell, [&](Point image) {
      pass.injection.add(inlet, next.step - 1, address_of(inlet.member, patch, image));
    });
  }
}

}  // namespace pskel::detail
