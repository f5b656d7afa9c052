// A file that every process writes its own cells into.
#include <fcntl.h>

#include <optional>
#include <random>

#include "distributed/mpi_share.hpp"
#include "distributed/shared_file.hpp"
#include "io/streams.hpp"

namespace pskel::detail {
namespace {

void resize(const OutputFile& file, Index bytes) {
  if (ftruncate(file.draft().descriptor(), bytes) != 0) throw_system_error();
}

}  // namespace

void write_shares(const std::filesystem::path& path, const Operand& operand,
                  const std::string& header) {
  MpiShare& share = share_of(operand);
  Team& team = share.team();
  const Storage& storage = operand.grid->storage();
  const Index start = std::ssize(header);
  const Index size = start + share.whole.extent.volume() * static_cast<Index>(storage.cell_bytes());

  // Process 0 starts the draft. It makes it too long by a random amount, by which the others tell
  // it from an old draft of that name on their own machine's disk.
  std::optional<OutputFile> file;
  Index marked_size = 0;
  if (team.process() == 0) {
    file.emplace(path);
    marked_size = size + 1 + std::random_device()() % 4096;
    resize(*file, marked_size);
  }
  const std::string draft = team.broadcast(file ? file->draft().name().string() : "", 0);
  team.broadcast(std::as_writable_bytes(std::span(&marked_size, 1)), 0);

  // Every process adds its cells.
  SharedFile cells(draft, O_WRONLY, start, Stretches(intervals_of(share.owned, share.whole.extent)),
                   storage.cell_bytes());
  if (cells.size() != marked_size)
    throw IoError("the processes see different folders there: save on a disk that they all share");
  cells.write({static_cast<const std::byte*>(operand.grid->read_host()), storage.bytes()});
  team.roll_call();

  // Process 0 adds the header, and gives the draft its name.
  if (!file) return;
  resize(*file, size);
  file->write(header);
  file->commit();
}

}  // namespace pskel::detail
