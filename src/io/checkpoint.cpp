#include "pskel/io/checkpoint.hpp"

#include "io/checkpoint_header.hpp"
#include "io/checksum.hpp"
#include "pskel/io/files.hpp"

namespace pskel::detail {

void save_checkpoint_of(const std::filesystem::path& path, Grid& grid, CellTag cell,
                        std::string_view parameters) {
  naming_file("save", path, [&] {
    OutputFile file(path);
    Transfers transfers;
    const std::span cells(static_cast<const std::byte*>(grid.bring(Side::host, transfers)),
                          grid.storage().bytes());
    file.write(print_checkpoint_header(
        {grid.shape(), grid.step(), cell, std::string(parameters), crc_of(cells)}));
    file.write(cells.data(), cells.size());
    file.commit();
  });
}

std::shared_ptr<Grid> load_checkpoint_of(const std::filesystem::path& path, CellTag cell, int rank,
                                         std::string_view parameters) {
  return naming_file("load", path, [&] {
    InputFile file(path);
    const CheckpointHeader header = read_checkpoint_header(file, cell, rank, parameters);
    auto grid = std::make_shared<Grid>(header.shape, cell.bytes);
    const std::span cells(static_cast<std::byte*>(grid->write_host()), grid->storage().bytes());
    file.read(cells.data(), cells.size());
    header.check_cells(crc_of(cells));
    grid->set_step(header.step);
    return grid;
  });
}

}  // namespace pskel::detail

void pskel::check_checkpoint_path(const std::filesystem::path& path) {
  detail::naming_file("save", path, [] { detail::crc_of({}); });  // It throws without zlib.
  check_writable(path);
}
