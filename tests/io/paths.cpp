// What loading and saving promise, whatever the format.
#include <sys/resource.h>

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
  write_file("old.png", "precious");
  write_file("old.npy", "precious");
  CHECK_REFUSED(IoError, "an image cannot hold", save("old.png", Array<int, 3>(2, 2, 2)));

  // A limit on the size of files stands in for a full disk.
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
  const rlimit tight{20, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  int refusals = 0;
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  for (const char* path : {"old.png", "old.npy"}) {
    try {
      save(path, Array<int, 2>(100, 100));
    } catch (const IoError&) {
      ++refusals;
    }
  }
  REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
  std::signal(SIGXFSZ, handler);
  CHECK(refusals == 2);
  CHECK(read_file("old.png") + read_file("old.npy") == "preciousprecious");
  CHECK(folder.entries() == 2);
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
