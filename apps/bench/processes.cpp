// Heat on N processes of one thread, beside one process of N threads and docs/scale.md's model.
#include <chrono>
#include <iomanip>
#include <pskel/mpi.hpp>
#include <thread>

#include "bench/planes.hpp"
#include "support/command_line.hpp"

namespace {

using namespace bench;

// Processes that spin while they wait would take the cores of process 0's threads.
void wait_quietly() {
  MPI_Request request{};
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

// The time for every process to pass so many bytes to the next, all at once.
double message_seconds(const pskel::MpiSession& session, int bytes, int times) {
  std::vector<char> out(bytes);
  std::vector<char> in(bytes);
  const int processes = session.ranks();
  const auto pass_on = [&] {
    for (int done = 0; done < times; ++done) {
      MPI_Sendrecv(out.data(), bytes, MPI_CHAR, (session.rank() + 1) % processes, 0, in.data(),
                   bytes, MPI_CHAR, (session.rank() + processes - 1) % processes, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    }
  };
  pass_on();
  return session.greatest(seconds_for(pass_on)) / times;
}

struct Network {
  double latency;
  double bandwidth;
};

// The seconds a step, from those that a share takes with no neighbours. The mask's radius is 1, and
// the processes are on one machine.
double model(double alone, Extent share, pskel::Split split, int depth, Network network) {
  double redundancy = 1;
  double messages = 1;
  double bytes = 0;
  for (const auto& [length, count] :
       {std::pair{share.width, split.x}, {share.height, split.y}, {share.depth, split.z}}) {
    if (count == 1) continue;
    redundancy += 1.0 * depth / length;
    messages *= 3;
    bytes += 2.0 * depth * sizeof(float) * static_cast<double>(share.cells()) / length;
  }
  return alone * redundancy +
         ((messages - 1) * network.latency + bytes / network.bandwidth) / depth;
}

template <int Rank, class... Extents>
void measure(const pskel::MpiSession& session, const Settings& settings, Network network, int steps,
             Extents... extents) {
  const pskel::Stencil heat(Heat<float, Rank>::mask, pskel::edge::fixed, Heat<float, Rank>{});
  const pskel::RunOptions one{.device = pskel::Device::openmp, .threads = 1};
  const pskel::RunOptions all{.device = pskel::Device::openmp, .threads = session.ranks()};
  const bool is_first = session.rank() == 0;

  const pskel::DistributedArray<float, Rank> shared(MPI_COMM_WORLD, extents...);
  pskel::generate(shared, Noise{}, one);
  const pskel::Array<float, Rank> whole = shared.gather();
  const pskel::Array<float, Rank> own = shared.local().clone();

  const int depth = heat.plan(shared, steps, one).fused_steps;
  const pskel::RunOptions as_shared{
      .device = pskel::Device::openmp, .threads = 1, .fused_steps = depth};
  const double work = static_cast<double>(shared.size()) * steps;
  const std::vector<Job> jobs{
      {work, [&] { heat.run(shared, steps, one); }},
      {work, [&] { heat.run(whole, steps, all), wait_quietly(); }},
      {work, [&] { heat.run(own, steps, as_shared), MPI_Barrier(MPI_COMM_WORLD); }}};
  measure_rates(jobs, 1);
  const std::vector<Rate> rates = measure_rates(jobs, settings.repeats);

  const pskel::Array<float, Rank> result = shared.gather();
  session.together([&] {
    if (pskel::transform_reduce(result, whole, 0L, std::plus(), Disagrees{}, all) > 0)
      throw pskel::Error("the processes gave a wrong result");
  });
  if (!is_first) return;
  const auto cells = static_cast<double>(shared.size()) / 1e9;
  const double predicted =
      cells / model(cells / rates[2].median, {own.width(), own.height(), own.depth()},
                    shared.split(), depth, network);
  std::cout << Rank << "D, " << steps << " steps in passes of " << depth << ": processes "
            << rates[0].median << ", threads " << rates[1].median << ", shares alone "
            << rates[2].median << ", model " << predicted << "; processes / threads "
            << rates[0].median / rates[1].median << ", processes / model "
            << rates[0].median / predicted << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings{.options = {}, .repeats = 3};
  app::CommandLine flags("pskel-bench-ranks",
                         "Measures heat on MPI processes beside as many threads.", "--repeats 5");
  flags.add_count("--repeats", settings.repeats, "How often to time each thing");
  flags.add_number("--scale", settings.scale, "Multiplies each grid's extents");

  return flags.run(argc, argv, [&] {
    if (settings.repeats < 1) throw pskel::Error("--repeats must be 1 or more");
    if (settings.scale < 0.01 || settings.scale > 100)
      throw pskel::Error("--scale must be from 0.01 to 100");
    const pskel::MpiSession session;
    constexpr int large = 2 << 20;
    const Network network{message_seconds(session, 8, 1000),
                          large / message_seconds(session, large, 20)};
    if (session.rank() == 0) {
      std::cout << std::setprecision(3) << session.ranks() << " processes; latency "
                << network.latency * 1e6 << " us, bandwidth " << network.bandwidth / 1e9
                << " GB/s a process; rates in Gcell/s, each the median of " << settings.repeats
                << '\n';
    }
    const auto plane = static_cast<int>(16000 * settings.scale);
    const auto volume = static_cast<int>(640 * settings.scale);
    const int length = pskel::div_up(session.ranks(), 4);  // So that a run takes about a second.
    measure<2>(session, settings, network, 48 * length, plane, plane);
    measure<3>(session, settings, network, 24 * length, volume, volume, volume);
  });
}
