// Processes that are given different things to do.
#include <cstring>

#include "support/ranks.hpp"

using namespace pskel;
using namespace test;

namespace {

// What the last process is given, and what all the others are.
template <class T>
T last_gets(T odd, T usual) {
  return rank_in() == ranks() - 1 ? odd : usual;
}

struct Centre {
  template <class T, class... Others>
  T operator()(Neighbours<T, 1> u, const Others&... /*others*/) const {
    return u(0);
  }
};

struct Padded {
  char kind;
  float amount;
  char flag;
};

RunOptions on_cpu() { return {.device = Device::openmp}; }

}  // namespace

TEST_SUITE_BEGIN("distributed");

TEST_CASE("other steps, goals, options or probes are an error in all, that names them" *
          doctest::test_suite("several processes")) {
  DistributedArray<float, 1> grid(MPI_COMM_WORLD, 60);
  const Stencil keep(star<1, 1>, edge::clamp, Centre{});
  const std::string steps =
      "the step count is 9 in process 0 and 0 in process " + std::to_string(ranks() - 1);
  CHECK_REFUSED(Error, steps.c_str(), keep.run(grid, last_gets(0, 9), on_cpu()));

  const Converge goal{.tolerance = 0.5, .max_steps = 9};
  const auto until = [&](Converge odd) { keep.run_until(grid, last_gets(odd, goal), on_cpu()); };
  CHECK_REFUSED(Error, "the tolerance is 0.5 in process 0 and 0.5000001", until({0.5000001, 9}));
  CHECK_REFUSED(Error, "max_steps is 9", until({0.5, 8}));
  CHECK_REFUSED(Error, "the norm is max", until({0.5, 9, Norm::rms}));
  CHECK_REFUSED(Error, "check_every is 100", until({0.5, 9, Norm::max, 3}));

  const auto watch = [](std::int64_t /*step*/) { return true; };
  const RunOptions watched{.device = Device::openmp, .every = 2, .observer = watch};
  RunOptions odd = watched;
  odd.every = 3;
  CHECK_REFUSED(Error, "the option every is 2", keep.run(grid, 9, last_gets(odd, watched)));
  CHECK_REFUSED(Error, "the observer is given", keep.run(grid, 9, last_gets(on_cpu(), watched)));
  odd = on_cpu();
  odd.flush_denormals = true;
  CHECK_REFUSED(Error, "flush_denormals is false", keep.run(grid, 9, last_gets(odd, on_cpu())));

  Probes<float, 1> probes{{3}, {last_gets(5, 4)}};
  CHECK_REFUSED(Error, "probe 1 is (4) in process 0 and (5)", keep.run(grid, 9, probes, on_cpu()));
  CHECK(grid.step() == 0);

  grid.set_step(last_gets(1, 0));
  CHECK_REFUSED(Error, "the grid's step() is 0", keep.run(grid, 9, on_cpu()));
  grid.set_step(0);

  // How a process does its part is its own affair.
  const RunOptions own{.device = Device::sequential, .threads = 2, .fused_steps = 1};
  CHECK(keep.run(grid, 9, last_gets(own, on_cpu())).steps == 9);
}

TEST_CASE("so are other boundaries and masks, even if an observer makes them so" *
          doctest::test_suite("several processes")) {
  const DistributedArray<float, 1> grid(MPI_COMM_WORLD, 60);
  using Walls = Boundary<float, 1>;
  const auto run_within = [&](const Walls& odd, const Walls& usual) {
    Stencil(star<1, 1>, last_gets(odd, usual), Centre{}).run(grid, 9, on_cpu());
  };
  CHECK_REFUSED(Error, "the boundary at x_low is clamp in process 0 and periodic",
                run_within(edge::periodic, edge::clamp));
  CHECK_REFUSED(Error, "at x_high is the constant 1 in process 0 and the constant 0.1 in",
                run_within(Walls(edge::constant(1)).set(Face::x_high, edge::constant(0.1)),
                           edge::constant(1)));

  const auto run_over = [&](const Mask<int, 1>& mask, const RunOptions& options) {
    Stencil(mask, edge::clamp, Centre{}).run(grid, 9, options);
  };
  CHECK_REFUSED(Error, "entry 0 of the mask is (1) with the weight 1 in process 0 and (2)",
                run_over(Mask<int, 1>().add({last_gets(2, 1)}, 1), on_cpu()));
  CHECK_REFUSED(Error, "and (1) with the weight 7",
                run_over(Mask<int, 1>().add({1}, last_gets(7, 1)), on_cpu()));
  Mask<int, 1> mask;
  mask.add({1}, 1);
  const auto widen = [&](std::int64_t /*step*/) {
    if (last_gets(true, false)) mask.add({3}, 1);
    return true;
  };
  CHECK_REFUSED(Error, "the mask is a list of length 1",
                run_over(mask, {.device = Device::openmp, .every = 2, .observer = widen}));
  CHECK(grid.step() == 2);
}

TEST_CASE("constants that are structs are compared by their members, and not their padding") {
  Padded usual;
  Padded odd;
  std::memset(&usual, 0x55, sizeof(usual));
  std::memset(&odd, 0xaa, sizeof(odd));
  usual.kind = odd.kind = 1;
  usual.amount = odd.amount = 2;
  usual.flag = odd.flag = 3;
  CHECK(detail::spell(usual) == detail::spell(odd));
  odd.amount = 4;
  CHECK(detail::spell(usual) != detail::spell(odd));
}

TEST_CASE("so are other grids, positions and calls" * doctest::test_suite("several processes")) {
  const DistributedArray<float, 1> grid(MPI_COMM_WORLD, 60);
  const auto mixed = last_gets(DistributedArray<float, 1>(MPI_COMM_WORLD, 61), grid);
  const Stencil keep(star<1, 1>, edge::clamp, Centre{});
  CHECK_REFUSED(Error, "size is 60 in process 0 and 61", keep.run(mixed, 9, on_cpu()));
  CHECK_REFUSED(Error, "size is 60 in process 0 and 61", sum(mixed, on_cpu()));
  CHECK_REFUSED(Error, "size is 60 in process 0 and 61", mixed.gather());
  CHECK_REFUSED(Error, "the position is (0, 0, 0)", grid.get(last_gets(59, 0)));
  CHECK_REFUSED(
      Error, "in process 0",
      DistributedArray<int, 2>(MPI_COMM_WORLD, last_gets(Split{1, 0}, Split{0, 1}), 60, 60));

  const bool is_last = last_gets(true, false);
  CHECK_REFUSED(Error, "the call is get in process 0 and gather",
                is_last ? grid.gather().size() : grid.get(0));
  const auto one = [](int /*x*/) { return 1.0F; };
  CHECK_REFUSED(Error, "the call is get in only one of them",
                is_last ? generate(grid, one, on_cpu()).steps : grid.get(0));
}

TEST_CASE("so are other paths and parameters" * doctest::test_suite("several processes")) {
  const DistributedArray<float, 1> grid(MPI_COMM_WORLD, 60);
  const char* const path = last_gets("/absent/b.npy", "/absent/a.npy");
  const char* const paths = "the path is '/absent/a.npy' in process 0 and '/absent/b.npy'";
  CHECK_REFUSED(Error, paths, save(path, grid));
  CHECK_REFUSED(Error, paths, check_save_path(path, grid));
  CHECK_REFUSED(Error, paths, save_checkpoint(path, grid));
  CHECK_REFUSED(Error, paths, load<float, 1>(MPI_COMM_WORLD, path));
  CHECK_REFUSED(Error, paths, load_checkpoint<float, 1>(MPI_COMM_WORLD, path));
  CHECK_REFUSED(Error, "parameters is 'alpha 1' in process 0 and 'alpha 2'",
                save_checkpoint("/absent/state", grid, last_gets("alpha 2", "alpha 1")));

  const ScratchFolder own_folder;
  CHECK_REFUSED(Error, "the path is", save("grid.npy", grid));
}
