// Maxwell's equations in a metal cavity, as a chain, beside the two kernels that people write.
#include "bench/stencil_case.hpp"

namespace bench {

#ifdef __CUDACC__
namespace {

constexpr float courant = 0.5F;

PSKEL_FN float pulse(int x, int y, std::int64_t step) {
  if (x != 40 || y != 30) return 0;
  const float time = static_cast<float>(step - 80) / 20;
  return time * std::exp(-time * time);
}

struct Fields {
  float ez;
  float hx;
  float hy;
};

struct Magnetic {
  PSKEL_FN Fields operator()(pskel::Neighbours<Fields, 2> u) const {
    const auto [ez, hx, hy] = u(0, 0);
    return {ez, hx - courant * (u(0, 1).ez - ez), hy + courant * (u(1, 0).ez - ez)};
  }
};

struct Electric {
  PSKEL_FN Fields operator()(pskel::Neighbours<Fields, 2> u) const {
    const auto [ez, hx, hy] = u(0, 0);
    if (u.x() == 0 || u.y() == 0) return {0, hx, hy};
    const float curl = hy - u(-1, 0).hy - hx + u(0, -1).hx;
    return {ez + courant * curl + pulse(u.x(), u.y(), u.step()), hx, hy};
  }
};

// By hand, each field has its own array and is updated in place: 36 bytes a cell and step.
struct Planes {
  float* ez;
  float* hx;
  float* hy;
  int side;
};

// Each thread takes `Count` rows, and reads them all before it writes any.
template <int Count>
__global__ void magnetic_kernel(Planes planes) {
  const auto [ez, hx, hy, side] = planes;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * Count;
  if (x >= side) return;
  const std::int64_t first = std::int64_t{y} * side + x;
  float across[Count];
  float down[Count];
  for (int n = 0; n < Count; ++n) {
    const std::int64_t at = first + n * side;
    across[n] = hx[at] - courant * ((y + n + 1 < side ? ez[at + side] : 0) - ez[at]);
    down[n] = hy[at] + courant * ((x + 1 < side ? ez[at + 1] : 0) - ez[at]);
  }
  for (int n = 0; n < Count; ++n) {
    hx[first + n * side] = across[n];
    hy[first + n * side] = down[n];
  }
}

template <int Count>
__global__ void electric_kernel(Planes planes, std::int64_t step) {
  const auto [ez, hx, hy, side] = planes;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * Count;
  if (x >= side) return;
  const std::int64_t first = std::int64_t{y} * side + x;
  float next[Count];
  for (int n = 0; n < Count; ++n) {
    const std::int64_t at = first + n * side;
    const float curl = hy[at] - hy[x > 0 ? at - 1 : at] - hx[at] + hx[y + n > 0 ? at - side : at];
    next[n] = ez[at] + courant * curl + pulse(x, y + n, step);
  }
  for (int n = 0; n < Count; ++n) ez[first + n * side] = x == 0 || y + n == 0 ? 0 : next[n];
}

template <int Count>
void step_by_hand(Planes planes, int steps) {
  const dim3 blocks(pskel::div_up(planes.side, 256), planes.side / Count);
  for (int step = 0; step < steps; ++step) {
    magnetic_kernel<Count><<<blocks, 256>>>(planes);
    electric_kernel<Count><<<blocks, 256>>>(planes, step);
  }
  pskel::check_last_error("launching the hand-written kernels");
  pskel::synchronize();
}

struct SeedBoth {
  Fields* cells;
  Planes planes;

  PSKEL_FN bool operator()(std::int64_t index) const {
    cells[index] = {random_at(index), 0, 0};
    planes.ez[index] = cells[index].ez;
    planes.hx[index] = planes.hy[index] = 0;
    return false;
  }
};

struct Disagree {
  const Fields* cells;
  Planes planes;

  PSKEL_FN bool operator()(std::int64_t index) const {
    const auto [ez, hx, hy] = cells[index];
    const float distance = std::fabs(ez - planes.ez[index]) + std::fabs(hx - planes.hx[index]) +
                           std::fabs(hy - planes.hy[index]);
    return std::isnan(distance) || distance > 1e-3F;
  }
};

Result measure_fdtd(const Settings& settings) {
  constexpr int steps = 120;
  constexpr int hand_steps = 8;
  const int side = pskel::align_up(std::max(1, static_cast<int>(16384 * settings.scale)), 4);
  pskel::Array<Fields, 2> cavity(side, side);
  const std::int64_t cells = cavity.size();
  pskel::DeviceBuffer<float> memory(3 * cells);
  const Planes planes{memory.data(), memory.data() + cells, memory.data() + 2 * cells, side};
  OnGpu::count_if(cells, SeedBoth{cavity.device_data(), planes});

  pskel::Stencil maxwell(pskel::star<2, 1>, pskel::edge::constant(Fields{}),
                         pskel::chain(Magnetic{}, Electric{}));
  const pskel::Report report = maxwell.run(cavity, steps, settings.options);
  step_by_hand<4>(planes, steps);
  const std::int64_t wrong = OnGpu::count_if(cells, Disagree{cavity.device_data(), planes});

  const auto work = static_cast<double>(cells);
  std::vector<Job> jobs{{work * steps, [&] { maxwell.run(cavity, steps, settings.options); }}};
  for (const auto by_hand : {step_by_hand<1>, step_by_hand<2>, step_by_hand<4>}) {
    by_hand(planes, 1);
    jobs.push_back({work * hand_steps, [=] { by_hand(planes, hand_steps); }});
  }
  auto tuned = maxwell;
  if (settings.tunes) {
    tuned.tune(cavity, settings.options, steps);
    jobs.push_back({work * steps, [&] { tuned.run(cavity, steps, settings.options); }});
  }
  std::vector<Rate> rates = measure_rates(jobs, settings.repeats);
  rates.resize(5);
  const Rate fastest = std::ranges::max({rates[1], rates[2], rates[3]}, {}, &Rate::median);
  return {"",
          std::to_string(side) + 'x' + std::to_string(side),
          steps,
          report.engine,
          report.fused_steps,
          "Gcell/s",
          rates[0],
          {},
          fastest,
          rates[4],
          wrong};
}

}  // namespace

std::vector<Case> fdtd_cases() { return {{"fdtd", measure_fdtd}}; }
#else
std::vector<Case> fdtd_cases() { return {}; }
#endif

}  // namespace bench
