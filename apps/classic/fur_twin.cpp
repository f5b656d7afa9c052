// fur.cpp, in the new interface. Its mask is known at compile time, so the loops unroll.
#include <chrono>
#include <pskel/pskel.hpp>

#include "classic/example.hpp"

namespace {

constexpr int range = example::fur_range;

struct Grow {
  pskel::Args<int> thresholds;

  // The weighted cells from the Nth of the square on.
  template <int N = 0>
  PSKEL_FN static int signal(pskel::Neighbours<std::uint8_t, 2> u) {
    constexpr int side = 2 * range + 1;
    constexpr int weight = example::fur_weight(N % side - range, N / side - range);
    const int own = weight * u(N % side - range, N / side - range);
    if constexpr (N + 1 < side * side) return own + signal<N + 1>(u);
    return own;
  }

  PSKEL_FN std::uint8_t operator()(pskel::Neighbours<std::uint8_t, 2> u) const {
    const int excess = signal(u) - thresholds(u.x());
    return excess == 0 ? u(0, 0) : excess > 0;
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, {512, 21}, [](example::Setup setup) {
    const int side = setup.side;
    pskel::Array<std::uint8_t, 2> coat(side, side);
    const pskel::Args<int> thresholds(side);
    for (int x = 0; x < side; ++x) thresholds(x) = example::fur_threshold(x, side);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) coat(x, y) = example::first_fur(x, y);
    }

    const pskel::Stencil fur(pskel::box<2, range>, pskel::edge::fixed, Grow{thresholds});
    const pskel::RunOptions options{setup.on_gpu ? pskel::Device::cuda : pskel::Device::openmp};
    std::cout << fur.plan(coat, setup.steps, options) << '\n';
    const auto start = std::chrono::steady_clock::now();
    fur.run(coat, setup.steps, options);
    coat.data();  // The classic run brings its result home too.
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    example::finish("fur-twin.pgm", setup, time.count(), coat);
  });
}
