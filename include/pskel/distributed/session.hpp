// Starts and ends MPI for a program.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>

namespace pskel {
namespace detail {
class Team;
}

/// Make one at the top of `main`. It starts MPI, unless the program has, and shares each machine's
/// GPUs and cores among the processes there. If it ends in one process while others still work on
/// MPI_COMM_WORLD, their next call into pskel throws, and so they do not wait for ever.
class MpiSession {
 public:
  /// Throws if a launcher started several processes that MPI does not join, as a plain `srun` may.
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

  /// Whether mpirun, srun or their like started this process. A program may do without MPI if not.
  static bool is_launched();

  int rank() const noexcept;
  int ranks() const noexcept;

  /// Every process calls these. `work` may differ by process; if it throws in one, this throws in
  /// all.
  void together(const std::function<void()>& work) const;

  /// The greatest of the processes' values, as for agreeing on a count or on whether to stop.
  double greatest(double value) const;

 private:
  std::shared_ptr<detail::Team> team_;
  bool started_mpi_ = false;
  int exceptions_at_start_;
};

}  // namespace pskel
