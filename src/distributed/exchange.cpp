#include "distributed/exchange.hpp"

namespace pskel::detail {

Exchange::Exchange(const MpiShare& share, const Domain& whole, std::int64_t round_steps, Side side,
                   std::size_t cell_bytes)
    : team_(share.team()) {
  // Both ends list a pair's pieces in one order, and so their messages match. A rank may be its own
  // neighbour, through a periodic axis.
  const auto add = [&](std::vector<Message>& messages, int rank, const Box& receiver,
                       const Box& sender) {
    if (receiver.empty()) return;
    for (const Piece& piece : pieces_of(whole, with_halo(whole, receiver, round_steps), sender)) {
      if (piece.cells != receiver) messages.push_back({rank, piece});
    }
  };
  for (int rank = 0; rank < team_.size(); ++rank) {
    add(outgoing_, rank, share.box(rank), share.owned);
    add(incoming_, rank, share.owned, share.box(rank));
  }

  std::size_t bytes = 0;
  for (const auto* messages : {&outgoing_, &incoming_}) {
    for (const Message& message : *messages)
      bytes += message.piece.cells.size().volume() * cell_bytes;
  }
  buffers_ = Allocation(side == Side::device ? Space::pinned : Space::host, bytes);
  auto* next = static_cast<std::byte*>(buffers_.data());
  for (auto* messages : {&outgoing_, &incoming_}) {
    for (Message& message : *messages) {
      message.buffer = std::exchange(next, next + message.piece.cells.size().volume() * cell_bytes);
    }
  }
}

void Exchange::pack(const Block& cells, Transfers& transfers) {
  for (const auto& [rank, piece, buffer] : outgoing_) {
    copy_piece({buffer, piece.cells, Side::host, cells.cell_bytes}, cells, piece, transfers);
  }
  // The last round's copies out of the incoming buffers must be over too.
  if (cells.side == Side::device) wait_for(transfers.stream);
}

void Exchange::start(std::size_t cell_bytes) {
  for (const auto& [rank, piece, buffer] : incoming_) {
    team_.start_receiving({buffer, piece.cells.size().volume() * cell_bytes}, rank);
  }
  for (const auto& [rank, piece, buffer] : outgoing_) {
    team_.start_sending({buffer, piece.cells.size().volume() * cell_bytes}, rank);
  }
}

void Exchange::unpack(const Block& cells, Transfers& transfers) {
  for (const auto& [rank, piece, buffer] : incoming_) {
    copy_piece(cells, {buffer, piece.cells, Side::host, cells.cell_bytes}, {piece.cells, {}},
               transfers);
  }
}

}  // namespace pskel::detail
