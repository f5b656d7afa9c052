#include "pskel/distributed/session.hpp"

#include <omp.h>
#include <unistd.h>

#include <exception>

#include "distributed/team.hpp"
#include "pskel/containers/geometry.hpp"
#include "pskel/runtime/device.hpp"
#include "pskel/runtime/error.hpp"
#include "runtime/text.hpp"

namespace pskel {
namespace {

// Ranks on one machine take its GPUs in turn. Unless the launcher has bound them to cores, each
// would also start a thread for every core.
void share_machine(int number, int count) {
  if (detail::environment("OMP_NUM_THREADS").empty()) {
    const int cores = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)) / count;
    omp_set_num_threads(detail::smaller(omp_get_max_threads(), detail::larger(cores, 1)));
  }
  if (gpus().size() > 1) select_gpu(number % static_cast<int>(gpus().size()));
}

}  // namespace

MpiSession::MpiSession() : exceptions_at_start_(std::uncaught_exceptions()) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended != 0)
    throw Error("MPI cannot start again once it has ended: keep one MpiSession for all of main");
  if (started == 0) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    started_mpi_ = true;
  }
  team_ = detail::Team::of(MPI_COMM_WORLD);
  team_->together([&] { share_machine(team_->rank_on_machine(), team_->size_on_machine()); });
}

// During an exception the others may be stuck in the program's own MPI calls. If they do not
// answer, this rank ends without MPI_Finalize, and the launcher then ends them all.
MpiSession::~MpiSession() {
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended != 0) return;
  const bool all_left = team_->leave(std::uncaught_exceptions() > exceptions_at_start_);
  if (all_left && started_mpi_) MPI_Finalize();
}

bool MpiSession::is_launched() {
  using detail::environment;
  return !environment("OMPI_COMM_WORLD_SIZE").empty() || !environment("PMIX_RANK").empty() ||
         !environment("PMI_RANK").empty();
}

int MpiSession::rank() const noexcept { return team_->rank(); }
int MpiSession::ranks() const noexcept { return team_->size(); }

void MpiSession::together(const std::function<void()>& work) const { team_->together(work); }

double MpiSession::greatest(double value) const {
  team_->combine(&value, 1, MPI_DOUBLE, MPI_MAX);
  return value;
}

}  // namespace pskel
