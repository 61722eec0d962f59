// Finds where a tenant's cells, directory and log contradict each other.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// It is valid only while it is visited.
struct Fault {
  std::string_view part;  ///< What is at fault, such as "edge" or "index".
  std::string message;
  std::optional<graph::VertexId> vertex;
  /// The cell that led to it, if one did.
  std::optional<kcv::StoreId> store;
  kcv::Address at;
};

using FaultVisitor = std::function<void(const Fault&)>;

/// Reads everything, in bounded memory. Types that cannot be read are the only fault it reports.
void verify(Session& session, const FaultVisitor& report);

/// The part of verify() that reads the log.
void verify_log(kcv::Store& store, const FaultVisitor& report);

/// Runs `check`, and returns the message if it finds damaged data.
std::optional<std::string> damage_in(const std::function<void()>& check);

}  // namespace metagraph::catalog
