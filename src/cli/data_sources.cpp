#include "metagraph/cli/data_sources.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/context.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli {

Text address_of(Transaction& home, const std::string& data_source) {
  const Rows found =
      home.query("SELECT address FROM metagraph.data_sources WHERE name = $1", {data_source});
  if (!found.rows.empty()) return found.first();
  throw Failure(Exit::NotFound, cat("data source ", in_quotes(data_source),
                                    " does not exist\nHINT:  See metagraph source list."));
}

std::string url_of(Transaction& home, const std::string& home_url, const std::string& data_source) {
  const Text address = address_of(home, data_source);
  return address ? url_of_data_source(home_url, *address) : home_url;
}

void print_for_all_tenants(Context& context, const std::string& view,
                           const std::string& tenant_column, const std::string& shown) {
  const std::string remote_rows =
      cat("SELECT jsonb_agg(to_jsonb(v) || jsonb_build_object('data_source', $2::text)) FROM "
          "metagraph.",
          view, " v WHERE ", tenant_column, " = ANY ($1::text[])");
  std::vector<std::string> parts;
  std::string failures;
  const Rows sources = context.home().query(
      "SELECT address, array_agg(name), data_source FROM metagraph.remote_tenants GROUP BY 3, 1");
  for (const std::vector<Text>& source : sources.rows) {
    try {
      Database other(url_of_data_source(context.options.url, source[0].value()), {},
                     Database::Reach::Named);
      parts.push_back(other.value(remote_rows, {source[1], source[2]}).value_or("[]"));
    } catch (const Failure& failure) {
      failures += cat("\nThe tenants on ", in_quotes(*source[2]), ": ", trimmed(failure.what()));
    }
  }
  context.print_home_rows(
      cat("SELECT * FROM metagraph.", view, " WHERE ", tenant_column,
          " NOT IN (SELECT name FROM metagraph.remote_tenants) UNION ALL SELECT v.* "
          "FROM unnest($1::jsonb[]) part,"
          " jsonb_populate_recordset(NULL::metagraph.",
          view, ", part) v ORDER BY 1"),
      {array_of(parts)}, shown);
  if (!failures.empty()) throw Failure(Exit::Unreachable, "the list is not complete" + failures);
}

}  // namespace metagraph::cli
