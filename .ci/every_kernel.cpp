// Makes the compiler build each kind of kernel, in each rank. It is never run.
#include <pskel/pskel.hpp>

template <int Rank>
struct Mean {
  PSKEL_FN float operator()(pskel::Neighbours<float, Rank> u) const {
    if constexpr (Rank == 1) return (u(-1) + u(1)) / 2;
    if constexpr (Rank == 2) return (u(-1, 0) + u(0, 1)) / 2;
    if constexpr (Rank == 3) return (u(-1, 0, 0) + u(0, 1, 0) + u(0, 0, 1)) / 3;
  }
};

struct Twice {
  PSKEL_FN float operator()(float value) const { return 2 * value; }
};

template <int Rank>
double use(const pskel::Array<float, Rank>& grid) {
  pskel::Stencil mean(pskel::star<Rank, 1>, pskel::edge::clamp, Mean<Rank>{});
  mean.run_until(grid, {.tolerance = 1e-3, .max_steps = 100});
  pskel::transform(grid, grid, Twice{});
  return pskel::sum(grid);
}

template double use(const pskel::Array<float, 1>&);
template double use(const pskel::Array<float, 2>&);
template double use(const pskel::Array<float, 3>&);
