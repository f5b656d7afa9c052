// The tuning table of runs in parts, of timing trials and of checks. Each device's plans have their
// own, beside this one.
#pragma once

#include <cstddef>

#include "pskel/containers/geometry.hpp"

namespace pskel::detail::tuning {

// GPU memory that no grid may take: it is for CUDA itself, the Args and the probes.
inline constexpr std::size_t reserved_gpu_bytes = 64 << 20;

// A slab or a part is at least so many times as thick as its halo. A wider halo would cost more in
// repeated work than its steps save in copies.
inline constexpr Index halos_in_a_part = 4;
inline constexpr Index most_visit_steps = 4096;

// The steps of a round. A hybrid run's allow each device its most levels, and pay for the copies of
// a part that goes through the GPU in slabs. Over MPI, even unfused steps save latency together.
inline constexpr Index hybrid_round_steps = 48;
inline constexpr Index streamed_round_steps = 384;
inline constexpr Index least_mpi_round_steps = 4;

// A roll call makes every process wait for the slowest, so most rounds go without.
inline constexpr Index rounds_between_roll_calls = 16;

// What a cut between processes costs, against one across the slowest axis. One across x scatters
// the halos and shortens every row. In 3D, 16 processes ran 5% faster as 1 x 2 x 8 than as 1 x 4
// x 4.
inline constexpr double cut_cost_of_x = 16;
inline constexpr double cut_cost_of_y = 3;

// A hybrid run times both devices on a sample of its grid, until one has taken this long.
inline constexpr Index sample_cells = 1 << 25;
inline constexpr Index most_sample_steps = 64;
inline constexpr double sample_seconds = 0.02;

// What sharing a grid between them costs. These are set high, since a split that loses is worse
// than one that is missed. The CPU's part is copied out and back, through fresh pages.
inline constexpr double shared_halo_factor = 1.2;
inline constexpr double trade_seconds_a_step = 10e-6;
inline constexpr double copy_bytes_a_second = 2e9;

// `tune` times the cheapest candidates, but none estimated at so many times the best.
inline constexpr std::size_t most_trials = 16;
inline constexpr double hopeless_cost_ratio = 4;

// Each gets so many samples, long enough to outweigh the launches. After two, a candidate that is
// this much slower than the best gets no more.
inline constexpr int trial_samples = 3;
inline constexpr double trial_seconds = 2e-3;
inline constexpr double beaten_ratio = 1.2;

// A run of so many steps can afford to rehearse every cell, which costs one step.
inline constexpr Index steps_for_whole_rehearsal = 100;

// The room for probes' cells between two deliveries. It always allows passes of many levels.
inline constexpr std::size_t most_recorded_bytes = 32 << 20;
inline constexpr std::size_t least_recorded_steps = 48;

// A classic tile takes up to so many steps a visit, to pay for its copies, and is so many times as
// thick as its halo. A checked classic step on the CPU checks so many cells from each edge.
inline constexpr std::size_t classic_visit_steps = 64;
inline constexpr Index classic_halos_in_a_tile = 8;
inline constexpr Index classic_checked_rim = 8;

}  // namespace pskel::detail::tuning
