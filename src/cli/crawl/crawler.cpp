#include "metagraph/cli/crawl/crawler.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/context.h"
#include "metagraph/cli/failure.h"
#include "metagraph/formats/postgres_catalog.h"

namespace metagraph::cli::crawling {
namespace {

constexpr const char* kOwnSchemas = R"sql(
SELECT coalesce(array_agg(nspname), '{}') FROM pg_namespace n
WHERE nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'metagraph') AND NOT EXISTS (
  SELECT FROM pg_class WHERE (relname, relnamespace) = ('fence', n.oid) AND nspname ~ '^metagraph_'))sql";

constexpr const char* kMissingSchema =
    "SELECT unnest($1::text[]) EXCEPT SELECT nspname::text FROM pg_namespace";

// Older relations come first, and so mostly before those that refer to them.
constexpr const char* kBatches = R"sql(
SELECT array_agg(oid ORDER BY oid), count(*) FROM (
  SELECT c.oid, row_number() OVER (ORDER BY c.oid) / 100 AS batch
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = ANY ($1::text[]::name[]) AND relkind IN ('r', 'p', 'f', 'v', 'm')) numbered
GROUP BY batch ORDER BY batch)sql";

}  // namespace

Crawler::Crawler(Transaction& source, const Text& name, const std::vector<std::string>& schemas)
    : source_(source) {
  source_.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  for (const auto& [setting, value] : formats::kDescribingSettings) {
    source_.query("SELECT pg_catalog.set_config($1, $2, true)", {setting, value});
  }
  name_ = source_.value("SELECT coalesce($1::text, current_database()::text)", {name}).value();
  schemas_ = schemas.empty() ? source_.value(kOwnSchemas).value() : array_of(schemas);
  if (const Text missing = source_.value(kMissingSchema, {schemas_})) {
    throw Failure(Exit::NotFound, cat("the crawled database has no schema ", in_quotes(*missing)));
  }
}

void Crawler::send(const char* sql, const Arguments& arguments,
                   const importing::DocumentSink& take) {
  // The server locks whatever a view uses in order to print it, and the rollback lets go of that.
  source_.query("SAVEPOINT batch");
  Rows described = source_.query(sql, arguments);
  source_.query("ROLLBACK TO batch");
  source_.query("RELEASE batch");
  for (std::vector<Text>& row : described.rows) take({*row[0], std::move(*row[1])});
}

std::size_t Crawler::describe(const importing::DocumentSink& take) {
  send(formats::kDescribeSchemas, {name_, schemas_}, take);
  const Rows batches = source_.query(kBatches, {schemas_});
  for (const char* sql : {formats::kDescribeRelations, formats::kDescribeViewSources}) {
    for (const std::vector<Text>& batch : batches.rows)
      send(sql, {name_, schemas_, batch[0]}, take);
  }
  std::size_t count = 0;
  for (const std::vector<Text>& batch : batches.rows) count += std::stoul(*batch[1]);
  return count;
}

}  // namespace metagraph::cli::crawling
