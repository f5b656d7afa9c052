// How a save takes the place of a file: after kills, beside other savers, and among other users.
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "io/streams.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

std::atomic<int> folders_synced = 0;

struct stat status_of(const std::filesystem::path& path) {
  struct stat status{};
  REQUIRE(stat(path.c_str(), &status) == 0);
  return status;
}

int status_of_child(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work());
  int status = 0;
  REQUIRE((child > 0 && waitpid(child, &status, 0) == child));
  return status;
}

}  // namespace

// Stands in front of the C library's, to see what is synced.
extern "C" int fsync(int fd) {
  if (struct stat status{}; fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) ++folders_synced;
  return static_cast<int>(syscall(SYS_fsync, fd));
}

TEST_SUITE_BEGIN("files");

TEST_CASE("the drafts of 22 killed saves do not pile up, and the next save leaves none") {
  const ScratchFolder folder;
  write_file("state", "precious");
  for (int kills = 0; kills < 22; ++kills) {
    status_of_child([] {
      detail::OutputFile file("state");
      file.write(std::string(100'000, 'x'));
      return std::raise(SIGKILL);
    });
  }
  CHECK(folder.entries() == 2);
  CHECK(read_file("state") == "precious");
  save_checkpoint("state", array_of<int>({5}, 1));
  CHECK(folder.entries() == 1);
  CHECK(load_checkpoint<int, 1>("state").get(0) == 5);
}

TEST_CASE("savers of one path take turns, and a reader always finds a whole file") {
  const ScratchFolder folder;
  std::atomic<int> failures = 0;
  const auto save_often = [&](int number) {
    Array<int, 1> grid(20'000 * number);
    grid.fill(number);
    for (int count = 0; count < 10; ++count) {
      try {
        check_checkpoint_path("state");
        save_checkpoint("state", grid);
        load_checkpoint<int, 1>("state");
      } catch (const IoError&) {
        ++failures;
      }
    }
  };
  std::vector<std::jthread> savers;
  for (const int number : {1, 2, 3}) savers.emplace_back(save_often, number);
  savers.clear();
  CHECK(failures == 0);
  CHECK(folder.entries() == 1);
}

TEST_CASE("a saver whose draft was replaced does not publish the other's") {
  const ScratchFolder folder;
  write_file("state", "precious");
  detail::OutputFile file("state");
  std::filesystem::remove(file.draft().name());
  write_file(file.draft().name(), "half");
  CHECK_REFUSED(IoError, "another program may be saving", file.commit());
  CHECK(read_file("state") == "precious");
}

TEST_CASE("a draft is as private as the file that it replaces, and the folder is synced") {
  const ScratchFolder folder;
  write_file("state", "secret");
  REQUIRE(chmod("state", 0640) == 0);
  detail::OutputFile file("state");
  CHECK((status_of(file.draft().name()).st_mode & 0777) == 0640);
  const int synced_before = folders_synced;
  file.commit();
  CHECK(folders_synced == synced_before + 1);
}

TEST_SUITE_BEGIN("owners");

TEST_CASE("a save keeps another user's file theirs, or is refused") {
  const ScratchFolder folder;
  write_file("a.npy", "theirs");
  if (chown("a.npy", 1234, 2345) != 0) return skip("only root can act as other users");
  CHECK(status_of(detail::OutputFile("a.npy").draft().name()).st_uid == 1234);
  const auto line = array_of<int>({5}, 1);
  save("a.npy", line);
  CHECK((status_of("a.npy").st_uid == 1234 && status_of("a.npy").st_gid == 2345));

  const auto save_as = [&](uid_t user) {
    return WEXITSTATUS(status_of_child([&] {
      try {
        if (setgid(user) != 0 || setuid(user) != 0) return 3;
        save("a.npy", line);
        return 0;
      } catch (const IoError& error) {
        return holds(error.what(), "it belongs to user 1234") ? 1 : 2;
      }
    }));
  };
  REQUIRE((chmod(".", 0777) == 0 && chmod("a.npy", 0666) == 0));
  CHECK(save_as(4321) == 1);
  CHECK((status_of("a.npy").st_uid == 1234 && folder.entries() == 1));

  // The owner is not in the file's group, so their own group must not gain its rights.
  REQUIRE(chmod("a.npy", 0664) == 0);
  CHECK(save_as(1234) == 0);
  CHECK((status_of("a.npy").st_mode & 0777) == 0644);
}

TEST_CASE("a save keeps a file's access list") {
  const ScratchFolder folder;
  write_file("a.npy", "secret");
  // The kernel's form of user::rw-, user:1234:r--, group::---, mask::r--, other::---.
  const std::array<std::uint32_t, 11> list{2,   0x60001, ~0U, 0x40002, 1234, 0x4,
                                           ~0U, 0x40010, ~0U, 0x20,    ~0U};
  const char* const name = "system.posix_acl_access";
  if (setxattr("a.npy", name, list.data(), sizeof(list), 0) != 0)
    return skip("this file system has no access lists");
  save("a.npy", array_of<int>({5}, 1));
  std::array<std::uint32_t, 11> kept{};
  CHECK(getxattr("a.npy", name, kept.data(), sizeof(kept)) == sizeof(kept));
  CHECK(kept == list);
}
