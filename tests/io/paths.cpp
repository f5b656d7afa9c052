// What loading and saving promise, whatever the format.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;
namespace fs = std::filesystem;

TEST_SUITE_BEGIN("files");

TEST_CASE("a bad path is named, with the reason") {
  const ScratchFolder folder;
  const Array<int, 1> line(3);
  fs::create_directory("folder.npy");
  CHECK_REFUSED(IoError, "cannot load 'absent.npy': No such file", load<int, 1>("absent.npy"));
  CHECK_REFUSED(IoError, "not a regular file", load<int, 1>("folder.npy"));
  CHECK_REFUSED(IoError, "not a regular file", save("folder.npy", line));
  CHECK_REFUSED(IoError, "cannot save 'line.doc': the name must end in .npy",
                save("line.doc", line));
  CHECK_REFUSED(IoError, "cannot save 'absent/a.npy': No such file",
                check_save_path("absent/a.npy"));
  check_save_path("fine.npy");
  CHECK(folder.entries() == 1);
}

TEST_CASE("a save that fails leaves the old file, and nothing else") {
  const ScratchFolder folder;
  const std::array paths{"old.png", "old.npy", "old.jpg", "old.pgm", "old.csv", "old.vti"};
  for (const char* path : paths) write_file(path, "precious");
  CHECK_REFUSED(IoError, "an image cannot hold", save("old.png", Array<int, 3>(2, 2, 2)));

  // A limit on the size of files stands in for a full disk.
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
  const rlimit tight{20, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  int refusals = 0;
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  for (const char* path : paths) {
    try {
      save(path, Array<int, 2>(100, 100));
    } catch (const IoError&) {
      ++refusals;
    }
  }
  REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
  std::signal(SIGXFSZ, handler);
  CHECK(refusals == 6);
  for (const char* path : paths) CHECK(read_file(path) == "precious");
  CHECK(folder.entries() == 6);
}

TEST_CASE("a program that is killed while it saves leaves the old file") {
  const ScratchFolder folder;
  write_file("old.csv", "precious");
  const Array<int, 2> grid(100, 100);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    // The write that passes this limit is the moment of the kill.
    const rlimit tight{1000, 1000};
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    if (setrlimit(RLIMIT_FSIZE, &tight) == 0) save("old.csv", grid);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  CHECK(read_file("old.csv") == "precious");
}

TEST_CASE("a grid that the format cannot hold is refused before the run, as it is after") {
  const ScratchFolder folder;
  const auto check_both = [](const char* path, const auto& grid, const char* reason) {
    CHECK_REFUSED(IoError, reason, check_save_path(path, grid));
    CHECK_REFUSED(IoError, reason, save(path, grid));
  };
  check_both("a.png", Array<float, 3>(2, 2, 2), "an image cannot hold a grid of 2 x 2 x 2");
  check_both("a.jpg", Array<std::uint16_t, 2>(2, 2), "JPEG cannot hold 16-bit pixels");
  check_both("a.jpg", Array<float, 1>(65501), "more than 65500");
  check_both("a.pgm", Array<Rgb8, 2>(2, 2), "PGM cannot hold colour: save it as .ppm");
  check_both("a.csv", Array<Rgb8, 2>(2, 2), "text cannot hold colour");
  check_both("a.txt", Array<int, 2>(0, 3), "text cannot hold a grid of 0 x 3");
  check_both("a.vti", Array<long double, 1>(3), "VTK cannot hold long doubles");
  check_both("absent/a.npy", Array<int, 1>(3), "No such file");
  check_save_path("a.jpg", Array<double, 3>(2, 2, 1));
  CHECK(folder.entries() == 0);
  save("a.vti", Array<int, 1>(3));
  CHECK_REFUSED(IoError, ".vti is written, but not read", load<int, 1>("a.vti"));
}

TEST_CASE("saving keeps a link and a file's permissions") {
  const ScratchFolder folder;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  write_file("real.npy", "old");
  fs::permissions("real.npy", owner_only);
  fs::create_symlink("real.npy", "link.npy");
  save("link.npy", array_of<int>({5}, 1));
  CHECK(fs::is_symlink("link.npy"));
  CHECK(load<int, 1>("real.npy").get(0) == 5);
  CHECK((fs::status("real.npy").permissions() == owner_only));
}

TEST_CASE("bytes are saved under any name, whole or not at all") {
  const ScratchFolder folder;
  const std::string bytes{"one\0two", 7};
  write_file("notes", "old");
  fs::create_hard_link("notes", "old notes");
  check_writable("notes");
  CHECK(read_file("notes") == "old");
  save_bytes("notes", bytes);
  CHECK(read_file("notes") == bytes);
  CHECK(read_file("old notes") == "old");  // So the old file was never written to.
  CHECK_REFUSED(IoError, "cannot save 'absent/a': No such file", check_writable("absent/a"));
  CHECK_REFUSED(IoError, "cannot save 'absent/a': No such file", save_bytes("absent/a", bytes));
  CHECK(folder.entries() == 2);
}

TEST_CASE("a name's extension tells whether it is that of a grid") {
  for (const char* path : {"a.npy", "b/a.JPEG", "a.vti"}) CHECK(is_grid_path(path));
  for (const char* path : {"", "npy", "a.rle", "a.npy/b"}) CHECK(!is_grid_path(path));
}
