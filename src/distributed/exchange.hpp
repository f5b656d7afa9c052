// Renews a part's halo from the ranks that own its cells. Those may be any, since a halo may be
// wider than a share. A GPU's cells go through the host.
#pragma once

#include "distributed/mpi_share.hpp"
#include "skeletons/part.hpp"

namespace pskel::detail {

class Exchange {
 public:
  // For cells of up to so many bytes.
  Exchange(const MpiShare& share, const Domain& whole, std::int64_t round_steps, Side side,
           std::size_t cell_bytes);

  // In this order. Once any rank has started, all must, and must then wait.
  void pack(const Block& cells, Transfers& transfers);
  void start(std::size_t cell_bytes);
  void wait() { team_.wait_for_messages(); }
  void unpack(const Block& cells, Transfers& transfers);

 private:
  struct Message {
    int rank;
    Piece piece;
    std::byte* buffer = nullptr;
  };

  Team& team_;
  std::vector<Message> outgoing_;
  std::vector<Message> incoming_;
  Allocation buffers_;
};

}  // namespace pskel::detail
