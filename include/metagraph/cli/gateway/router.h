// Finds the route for a request.
#pragma once

#include <string>
#include <vector>

#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

class Router {
 public:
  struct Entry {
    Route route;
    std::vector<std::string> segments;
    std::string statement;
    bool takes_form = false;
  };

  explicit Router(std::vector<Route> routes);

  /// Sets the request's route, captures and tenant. Of several routes, the one wins that has a
  /// fixed segment first. Throws Refusal: 404, 405, or 400 for two different tenants.
  const Entry& find(Request& request) const;

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

/// The segments that are not empty.
std::vector<std::string> segments_of(std::string_view path);

}  // namespace metagraph::cli::gateway
