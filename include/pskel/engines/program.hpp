// Program: a Stencil's rule with its types erased. Here the templates end, and the library begins.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pskel/engines/kernels.hpp"

namespace pskel::detail {

// What can carry a program out.
enum class EngineKind {
  loop,    // Sequential: one level a pass, one cell at a time.
  rows,    // OpenMP: one level a pass, vectorised.
  rings,   // OpenMP: fused, in cache.
  direct,  // CUDA: one level a pass.
  tiles,   // CUDA: fused, in shared memory.
  strips,  // CUDA: fused, in registers, with tiles around the rim.
  slabs,   // CUDA: a grid in the host's memory, which visits those three a slab at a time.
};

// The bytes of one cell in each grid that a rule touches.
struct CellSizes {
  std::vector<std::size_t> layers;  // The grid, and then each field.
  std::size_t result = layers.front();

  std::size_t grid() const { return layers.front(); }

  // What one update reads of its own cell, and what it reads and writes.
  std::size_t read() const {
    std::size_t all = 0;
    for (const std::size_t layer : layers) all += layer;
    return all;
  }
  std::size_t moved() const { return read() + result; }
};

// A fact that the processes of a run must have in common, as text that they can compare.
struct Term {
  std::string name;
  std::string value;
};
using Terms = std::vector<Term>;

struct Program {
  Domain domain;
  CellSizes cells;
  Kernels kernels = {};
  std::shared_ptr<const void> rule = nullptr;  // The Rule, with the functor as it was when bound.
  bool changes_cell_type = false;
  Terms terms = {};  // The mask and the boundary, for a DistributedArray alone.

  Patch input(const Pass& pass, std::size_t layer) const {
    return pass.patch(pass.inputs[layer], cells.layers[layer]);
  }
  Patch output(const Pass& pass) const { return pass.patch(pass.output, cells.result); }
};

}  // namespace pskel::detail
