// The last rank gives up, in the way that the argument names, while the others go on.
#include <pskel/mpi.hpp>

int main(int argc, char** argv) try {
  const pskel::MpiSession session;
  const std::string_view way = argc > 1 ? argv[1] : "";
  const pskel::DistributedArray<int, 1> grid(MPI_COMM_WORLD, 100);
  if (session.rank() == session.ranks() - 1) {
    if (way == "returns") return 0;
    throw std::runtime_error("the last rank gives up");
  }
  if (way == "strands") MPI_Barrier(MPI_COMM_WORLD);
  return static_cast<int>(pskel::sum(grid));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
