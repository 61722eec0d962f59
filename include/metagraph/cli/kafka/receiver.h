// Hands the records that hooks sent to a tenant, for the bridge and the gateway alike.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "metagraph/cli/transaction.h"

namespace metagraph::cli::kafka {

constexpr std::size_t kDefaultLargestMessage = 32U << 20U;
constexpr std::chrono::seconds kDefaultPieceTimeout{900};
/// Each message that fails can cost a subtransaction, for the good ones before it. So many records
/// stay below the 64 that a server tracks cheaply.
constexpr std::size_t kLargestBatch = 100;

struct Record {
  std::string value;
  Text offset;
};

/// Where some records come from.
struct Source {
  std::string topic;
  Text partition;
  /// False if other partitions may hold pieces of the same message, so that a gap may yet close.
  bool has_all_pieces = true;
  std::size_t largest_message = kDefaultLargestMessage;  ///< In bytes, once it is unpacked.
};

/// Each record is applied, kept as a piece, or left as a dead letter. It throws only what is no
/// fault of a record.
void receive(Transaction& transaction, const Source& source, std::span<const Record> records);

/// Leaves a dead letter for each split message that has had no piece for so long.
void expire_pieces(Transaction& transaction, const std::string& topic,
                   std::chrono::seconds timeout);

}  // namespace metagraph::cli::kafka
