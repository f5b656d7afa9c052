// Files and checkpoints that several ranks read and write.
#include <numeric>

#include "differential/trial.hpp"
#include "io/draft.hpp"
#include "io/libraries.hpp"
#include "support/ranks.hpp"

using namespace pskel;
using namespace test;

namespace {

// Rank 0's scratch folder, which all the ranks work in.
class SharedFolder {
 public:
  SharedFolder() {
    std::array<char, 4096> path{};
    std::filesystem::current_path().string().copy(path.data(), path.size() - 1);
    MPI_Bcast(path.data(), path.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
    std::filesystem::current_path(path.data());
  }
  ~SharedFolder() { MPI_Barrier(MPI_COMM_WORLD); }
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;

  ScratchFolder own;
};

void in_first_rank(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in() == 0) work();
  MPI_Barrier(MPI_COMM_WORLD);
}

template <class T, int Rank>
bool holds_its_share(const DistributedArray<T, Rank>& grid, const Array<T, Rank>& whole) {
  return cells_of(grid.local()) == cells_of(spread(whole, grid.split()).local()) &&
         grid.step() == whole.step();
}

Array<int, 3> counting() {
  Array<int, 3> whole(7, 5, 4);
  std::iota(whole.begin(), whole.end(), -9);
  return whole;
}

}  // namespace

TEST_SUITE_BEGIN("distributed");

TEST_CASE("the ranks write the very files that one process writes, and read them back") {
  const SharedFolder folder;
  Array<int, 3> whole = counting();
  in_first_rank([&] { save("one.npy", whole); });
  whole.set_step(77);
  in_first_rank([&] { save_checkpoint("one.state", whole, "alpha 1"); });

  for (unsigned number = 0; number < 6; ++number) {
    const auto grid = spread(whole, some_split(3, number));
    save("all.NPY", grid);
    save_checkpoint("all.state", grid, "alpha 1");
    CHECK(read_file("all.NPY") == read_file("one.npy"));
    CHECK(read_file("all.state") == read_file("one.state"));
    CHECK(holds_its_share(load<int, 3>(MPI_COMM_WORLD, "one.npy", some_split(3, number)),
                          counting()));
    CHECK(holds_its_share(
        load_checkpoint<int, 3>(MPI_COMM_WORLD, "one.state", "alpha 1", some_split(3, number)),
        whole));
  }
  in_first_rank([&] { CHECK(folder.own.entries() == 4); });
}

TEST_CASE("a file in Fortran's order, of another type, or in colour, is shared out as it loads") {
  const SharedFolder folder;
  in_first_rank([] {
    Array<std::uint8_t, 3> bytes(3, 8, 6);
    fill_randomly(bytes.data(), bytes.size(), 1);
    save("c.npy", bytes);
    std::string file = read_file("c.npy");
    write_file("fortran.npy", file.replace(file.find("False"), 5, "True "));
  });
  for (const char* const name : {"c.npy", "fortran.npy"}) {
    for (unsigned number = 0; number < 6; ++number) {
      CHECK(holds_its_share(load<double, 3>(MPI_COMM_WORLD, name, some_split(3, number)),
                            load<double, 3>(name)));
      CHECK(holds_its_share(load<Rgb8, 2>(MPI_COMM_WORLD, name, some_split(2, number)),
                            load<Rgb8, 2>(name)));
    }
  }
}

TEST_CASE("other formats go through rank 0") {
  const SharedFolder folder;
  const auto whole = array_of<float>({1, 2, 3, 4, 5, 6}, 2, 3);
  save("table.csv", spread(whole));
  CHECK(cells_of(load<float, 2>("table.csv")) == cells_of(whole));
  CHECK(holds_its_share(load<float, 2>(MPI_COMM_WORLD, "table.csv"), whole));
}

TEST_CASE("a bad file is an error in every rank") {
  const SharedFolder folder;
  const auto grid = spread(counting());
  CHECK_REFUSED(Error, "missing/grid.npy", save("missing/grid.npy", grid));
  CHECK_REFUSED(Error, "missing/grid.png", check_save_path("missing/grid.png", grid));
  CHECK_REFUSED(Error, "absent.npy", load<int, 3>(MPI_COMM_WORLD, "absent.npy"));

  // Only the first rank's cells are negative.
  save("grid.npy", grid);
  CHECK_REFUSED(Error, "cannot load 'grid.npy'", load<unsigned, 3>(MPI_COMM_WORLD, "grid.npy"));

  save_checkpoint("state", grid, "alpha 1");
  CHECK_REFUSED(IoError, "parameters 'alpha 1'",
                load_checkpoint<int, 3>(MPI_COMM_WORLD, "state", "alpha 2"));
  in_first_rank([] {
    std::string file = read_file("state");
    file.back() ^= 1;
    write_file("state", file);
  });
  CHECK_REFUSED(IoError, "fail their checksum",
                load_checkpoint<int, 3>(MPI_COMM_WORLD, "state", "alpha 1"));
}

TEST_CASE("a folder may have a colon in its name, or a long name") {
  const SharedFolder folder;
  for (const std::string& name : {std::string("r_12:30"), std::string(240, 'f')}) {
    in_first_rank([&] { std::filesystem::create_directory(name); });
    save(name + "/o.npy", spread(counting()));
    save_checkpoint(name + "/state", spread(counting()));
    CHECK(holds_its_share(load<int, 3>(MPI_COMM_WORLD, name + "/o.npy"), counting()));
    CHECK(holds_its_share(load_checkpoint<int, 3>(MPI_COMM_WORLD, name + "/state"), counting()));
  }
}

TEST_CASE("a save clears away the draft that a kill left, and keeps a file private") {
  const SharedFolder folder;
  in_first_rank([] {
    write_file("state", "old");
    std::filesystem::permissions("state", std::filesystem::perms::owner_all);
    const std::filesystem::path draft = detail::Draft("state").name();
    write_file(draft, std::string(10'000, 'x'));
  });
  save_checkpoint("state", spread(counting()));
  CHECK(holds_its_share(load_checkpoint<int, 3>(MPI_COMM_WORLD, "state"), counting()));
  CHECK((std::filesystem::status("state").permissions() == std::filesystem::perms::owner_all));
  in_first_rank([&] { CHECK(folder.own.entries() == 1); });
}

TEST_CASE("a path that leads each process to a disk of its own is refused" *
          doctest::test_suite("several processes")) {
  const ScratchFolder own_disk;
  const std::filesystem::path draft = detail::Draft("grid.npy").name();
  write_file(draft, "left by a kill");
  CHECK_REFUSED(Error, "the processes see different folders",
                save("/proc/self/cwd/grid.npy", spread(counting())));
  CHECK(!std::filesystem::exists("grid.npy"));
}

TEST_CASE("the ranks write the Series that one process writes" *
          doctest::test_suite("distributed series")) {
  const SharedFolder folder;
  if (!can_read("a.nc")) return;
  const auto write_run = [](const char* path, const auto& grid, const std::vector<double>& times) {
    Series series(path, {.spacing = 0.5});
    for (const double time : times)
      series.write(time, named("n", grid), named("later", grid, [=](int n) { return n + time; }));
  };
  in_first_rank([&] { write_run("one.nc", counting(), {0, 1, 2}); });
  for (unsigned number = 0; number < 6; ++number) {
    const auto grid = spread(counting(), some_split(3, number));
    write_run("all.nc", grid, {0, 1, 5});
    write_run("all.nc", grid, {1, 2});
    CHECK(cells_of(load<double, 1>("all.nc", "time")) == std::vector<double>{0, 1, 2});
    CHECK(holds_its_share(load<int, 3>(MPI_COMM_WORLD, "all.nc", "n", grid.split()), counting()));
    CHECK(cells_of(load<double, 3>("all.nc", "later")) ==
          cells_of(load<double, 3>("one.nc", "later")));
    MPI_Barrier(MPI_COMM_WORLD);
  }

  Array<std::uint8_t, 2> two_chunks(2051, 2049);
  for (std::int64_t index = 0; index < two_chunks.size(); ++index)
    two_chunks.data()[index] = index % 251;
  Series("large.nc").write(0, named("n", spread(two_chunks, {ranks()})));
  in_first_rank([&] { CHECK(std::ranges::equal(load<std::uint8_t, 2>("large.nc"), two_chunks)); });

  const auto grid = spread(counting());
  CHECK_REFUSED(Error, "'x' is taken", Series("all.nc").write(0, named("x", grid)));
  if (ranks() > 1)
    CHECK_REFUSED(Error, "the time", Series("all.nc").write(rank_in(), named("n", grid)));
}
