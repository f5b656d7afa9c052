// One level of a pipeline. A block works out each temporary once for its tile, into shared memory.
// The grid and the fields are read from global memory.
#pragma once

#include "pskel/engines/cuda/tuning.hpp"
#include "pskel/engines/cuda/volume_reader.cuh"
#include "pskel/engines/pipeline.hpp"
#include "pskel/engines/sequential.hpp"

namespace pskel::detail {

// From a cell, the offsets of a mask's lowest and highest corners.
constexpr IntBox corners_of(const Footprint& mask) {
  return {{-mask.reach[0], -mask.reach[2], -mask.reach[4]},
          {mask.reach[1], mask.reach[3], mask.reach[5]}};
}

// Where a tile needs a part to be worked out.
template <class Part>
constexpr IntBox sites_of(IntPoint tile) {
  const IntBox need = corners_of(Part::need());
  return {need.begin, tile + need.end};
}

// The shared memory for the temporaries of this part and the later ones.
template <class Part>
constexpr int bytes_from(IntPoint tile) {
  if constexpr (Part::is_last) {
    return 0;
  } else {
    const IntBox sites = sites_of<Part>(tile);
    const Index bytes =
        align_up((sites.end - sites.begin).volume(), 8) * Index{sizeof(typename Part::Result)};
    return static_cast<int>(
               smaller<Index>(align_up(bytes, allocation_alignment), most_pipeline_bytes + 1)) +
           bytes_from<typename Part::Next>(tile);
  }
}

template <class Rule>
struct PipelineShape {
  template <int Stage>
  static constexpr bool is_taken = is_pipeline<StageOf<Stage, decltype(Rule::functor)>>;

  template <int Stage = 0>
  static constexpr int bytes_for(IntPoint cells) {
    if constexpr (Stage == Rule::stages) {
      return 0;
    } else if constexpr (is_taken<Stage>) {
      return larger(bytes_from<FirstPart<Rule, Stage>>(cells), bytes_for<Stage + 1>(cells));
    } else {
      return bytes_for<Stage + 1>(cells);
    }
  }

  static constexpr IntPoint tile =
      pipeline_tile(Rule::rank, [](IntPoint cells) { return bytes_for(cells); });
  static constexpr int bytes = bytes_for(tile);
};

// A part's sites around a tile, and its temporary at each, with an array for each word. Sites count
// from the tile's first cell.
template <class Rule, class Part>
struct Shelf {
  static constexpr IntPoint tile = PipelineShape<Rule>::tile;
  static constexpr IntBox sites = sites_of<Part>(tile);
  static constexpr int left = sites.begin.x, top = sites.begin.y, front = sites.begin.z;
  static constexpr int width = sites.end.x - left, height = sites.end.y - top,
                       depth = sites.end.z - front;
  static constexpr int count = width * height * depth;
  static constexpr int start = PipelineShape<Rule>::bytes - bytes_from<Part>(tile);

  int index;

  __device__ __forceinline__ static IntPoint site(int number) {
    return {left + number % width, top + number / width % height,
            front + number / (width * height)};
  }

  __device__ __forceinline__ static Shelf at(IntPoint site) {
    return {site.x - left + width * (site.y - top + height * (site.z - front))};
  }

  template <class T>
  __device__ __forceinline__ void put(const T& value) const {
    for_each_word_at<T>(index, [&]<class Word>(Word, auto& bits) { bits = Word::get(value); });
  }

  template <class T>
  __device__ __forceinline__ static T read(const void* context, Index dx, Index dy, Index dz) {
    const int way = static_cast<int>(dx + width * (dy + height * dz));
    Slots<T, 1> value;
    for_each_word_at<T>(static_cast<const Shelf*>(context)->index + way,
                        [&]<class Word>(Word, auto& bits) { Word::set(value[0], bits); });
    return value[0];
  }

 private:
  template <class T, class Visit>
  __device__ __forceinline__ static void for_each_word_at(int number, const Visit& visit) {
    extern __shared__ __align__(allocation_alignment) unsigned char shared[];
    for_each_shown<T>(reinterpret_cast<std::byte*>(shared) + start, (count + 7) / 8 * 8,
                      ~WordSet{0}, number, visit);
  }
};

template <class Rule, int Stage>
struct PipelineBlock {
  static constexpr int rank = Rule::rank;

  const Rule& rule;
  const Pass& pass;
  Point corner;    // The tile's first cell.
  IntBox cells;    // Those of the target, counted from there.
  IntBox updated;  // Those of them that no fixed face holds.

  // `Earlier` are the parts before this one.
  template <class Part, class... Earlier>
  __device__ __forceinline__ void take() const {
    using Own = Shelf<Rule, Part>;
    constexpr IntBox need = Reaches<Part>::need;
    const IntBox needed{updated.begin + need.begin, updated.end + need.end};
#pragma unroll 1
    for (int number = threadIdx.x; number < Own::count; number += pipeline_threads) {
      const IntPoint site = Own::site(number);
      if constexpr (Part::is_last) {
        if (holds(cells, site)) finish<Part, Earlier...>(site);
      } else if (!updated.empty() && holds(needed, site)) {
        Own{number}.put(
            work_out<typename Part::Result, Part, Earlier...>(site, typename Rule::Layers{}));
      }
    }
    if constexpr (!Part::is_last) {
      __syncthreads();
      take<typename Part::Next, Earlier..., Part>();
    }
  }

 private:
  template <class Part>
  struct Reaches {
    static constexpr IntBox need = corners_of(Part::need());
    static constexpr IntBox mask = corners_of(footprint_of(typename Part::Mask{}));
  };

  template <class Part, class... Earlier>
  __device__ __forceinline__ void finish(IntPoint site) const {
    using Result = typename Rule::Result;
    const Point cell = corner + widen(site);
    if constexpr (std::is_same_v<typename Rule::Cell, Result>) {
      if (!holds(updated, site)) {
        pass.output_at<Result>(cell) = pass.input_at<Layer<Result, 0>>(cell);
        return;
      }
    }
    pass.output_at<Result>(cell) =
        work_out<Result, Part, Earlier...>(site, typename Rule::Layers{});
  }

  template <class Result, class Part, class... Earlier, class... Layers>
  __device__ __forceinline__ Result work_out(IntPoint site, LayerList<Layers...> /*layers*/) const {
    const Domain& domain = pass.domain;
    const Point cell = corner + widen(site);
    const auto call = [&](const auto& source, Reading way, Place place) {
      return CallWith<typename Part::Taken>::template call<Result>(
          stage_of<Part::number>(stage_of<Stage>(rule.functor).parts),
          Part::view_of(placed(source.template surroundings<Layers>(), place, cell), way, 0)...,
          Part::view_of(placed(kept<Earlier>(Shelf<Rule, Earlier>::at(site)), place, cell),
                        Reading::by_function, 0)...);
    };

    constexpr IntBox mask = Reaches<Part>::mask;
    const Box inner{Point{} - widen(mask.begin), domain.extent - widen(mask.end)};
    if (inner.contains(cell)) {
      return call(inner_source<rank>(pass, cell), Reading::by_index,
                  domain.place<rank>(cell, pass.start.step));
    }
    return call(BoundarySource<Rule>{rule, pass, cell}, Reading::by_function,
                place_of(domain.position(cell), domain.grid_extent, pass.start.step));
  }

  template <class Part, class T = typename Part::Result>
  __device__ __forceinline__ static Surroundings<T> kept(const Shelf<Rule, Part>& shelf) {
    return {{}, {}, &Shelf<Rule, Part>::template read<T>, &shelf};
  }

  template <class T>
  __device__ __forceinline__ Surroundings<T>&& placed(Surroundings<T>&& around, Place place,
                                                      Point cell) const {
    around.place = place;
    around.whereabouts = {&pass.domain, in_ints(cell)};
    around.alarm = &rule.alarm;
    return static_cast<Surroundings<T>&&>(around);
  }
};

template <class Rule, int Stage = 0>
__device__ __forceinline__ void take_pipeline(const Rule& rule, const Pass& pass,
                                              const Box& cells) {
  if constexpr (PipelineShape<Rule>::template is_taken<Stage>) {
    const Box updated = cells.within(pass.domain.updated).moved(Point{} - cells.begin);
    const PipelineBlock<Rule, Stage> block{rule,
                                           pass,
                                           cells.begin,
                                           {{}, in_ints(cells.size())},
                                           {in_ints(updated.begin), in_ints(updated.end)}};
    if (pass.start.stage == Stage) return block.template take<FirstPart<Rule, Stage>>();
  }
  if constexpr (Stage + 1 < Rule::stages) take_pipeline<Rule, Stage + 1>(rule, pass, cells);
}

template <class Rule, int Blocks>
__global__ void __launch_bounds__(pipeline_threads, Blocks)
    pipeline_kernel(const __grid_constant__ Rule rule, const __grid_constant__ Pass pass,
                    const __grid_constant__ IntPoint counts) {
  constexpr IntPoint tile = PipelineShape<Rule>::tile;
  const auto [x, y, z] = unravel<Rule::rank>(static_cast<int>(blockIdx.x), counts);
  const Point corner =
      pass.target.begin + Point{Index{x} * tile.x, Index{y} * tile.y, Index{z} * tile.z};
  take_pipeline(rule, pass, pass.target.within({corner, corner + widen(tile)}));
}

}  // namespace pskel::detail
