// Program: a Stencil's rule with its types erased. Here the templates end, and the library begins.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pskel/engines/kernels.hpp"
#include "pskel/engines/solver_kernels.hpp"

namespace pskel::detail {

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

// What one part of a pipeline hands on.
struct Temporary {
  Footprint need;  // The offsets from a cell at which that cell needs it.
  std::size_t bytes = 0;
  const Words* words = nullptr;  // With these, its rows are split.
};

// When the CPU may add a run's sources to a cell.
enum class Injecting {
  never,
  at_once,
  after_pass,  // In place, the last stage of the cell's neighbours may still read the member.
};

struct Program {
  Domain domain;
  CellSizes cells;
  Footprint reads = {};  // What the stages may read, which may be less than the Stencil's mask.
  Kernels kernels = {};
  std::shared_ptr<const void> rule = nullptr;  // The Rule, with the functor as it was when bound.
  bool changes_cell_type = false;
  Terms terms = {};  // The mask and the boundary, for a DistributedArray alone.
  SolverKernels solver = {};
  std::vector<std::vector<Temporary>> temporaries = {};  // By stage. Empty if none is a pipeline.
  Injecting injecting = Injecting::never;
  Index sources = 0;

  Patch input(const Pass& pass, std::size_t layer) const {
    return layer == 0 ? pass.grid(pass.inputs[0], cells.grid())
                      : pass.patch(pass.inputs[layer], cells.layers[layer]);
  }
  Patch output(const Pass& pass) const { return pass.grid(pass.output, cells.result); }

  bool has_pipeline() const { return !temporaries.empty(); }

  // How far so many levels read along each axis. A wall may reflect a read, so both sides count.
  Point halo(Index levels) const {
    const auto along = [&](int low) {
      return halo_width(larger(reads.reach[low], reads.reach[low + 1]), levels);
    };
    return {along(0), along(2), along(4)};
  }

  // The cells that read nothing beyond a face.
  Box inner() const {
    return {{reads.reach[0], reads.reach[2], reads.reach[4]},
            domain.extent - Point{reads.reach[1], reads.reach[3], reads.reach[5]}};
  }
};

// Returns how many cells these parts read for one cell.
template <class Part>
int list_temporaries(std::vector<Temporary>& list) {
  const int reads = footprint_of(typename Part::Mask{}).points;
  if constexpr (Part::is_last) {
    return reads;
  } else {
    using T = typename Part::Result;
    list.push_back({Part::need(), sizeof(T), is_kept_split<T> ? &words_in<T> : nullptr});
    return reads + list_temporaries<typename Part::Next>(list);
  }
}

// Tells a rule's pipelines of the program's periodic axes, and the program of their temporaries.
template <class Rule, int... Stages>
void introduce_pipelines(Rule& rule, Program& program,
                         std::integer_sequence<int, Stages...> /*all*/) {
  program.temporaries.resize(Rule::stages);
  const auto introduce = [&]<int Stage>(std::integral_constant<int, Stage>) {
    if constexpr (is_pipeline<StageOf<Stage, decltype(Rule::functor)>>) {
      stage_of<Stage>(rule.functor).wrapping_axes = program.domain.wrapping_axes;
      return list_temporaries<FirstPart<Rule, Stage>>(program.temporaries[Stage]);
    } else {
      return footprint_of(typename Rule::template Declared<Stage>::MaskType{}).points;
    }
  };
  int most = 0;
  ((most = larger(most, introduce(std::integral_constant<int, Stages>{}))), ...);
  program.reads.points = most;
  // A temporary is worked out for a whole box, whose corners then read those of the halo.
  program.reads.is_star = program.domain.is_star = false;
}

}  // namespace pskel::detail
