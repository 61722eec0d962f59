// libFuzzer's way into our own parsers. METAGRAPH_FUZZ names the one to try.
//
// An Error is the right answer to bad input. Any other exception is a finding.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "../unit/memory_session.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/cli/kafka/envelopes.h"
#include "metagraph/cli/random_token.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/hook_input.h"
#include "metagraph/formats/openlineage_input.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/search/dsl_answer.h"
#include "metagraph/search/text_query.h"
#include "metagraph/types/names.h"

namespace metagraph {
namespace {

constexpr std::string_view kTypes = R"({
  "structDefs": [{"name": "part", "attributeDefs": [
    {"name": "parts", "typeName": "array<part>", "isOptional": true},
    {"name": "sizes", "typeName": "map<string,bigdecimal>", "isOptional": true}]}],
  "entityDefs": [{"name": "t", "superTypes": ["DataSet"], "attributeDefs": [
    {"name": "part", "typeName": "part", "isOptional": true},
    {"name": "count", "typeName": "long", "isOptional": true},
    {"name": "at", "typeName": "date", "isOptional": true},
    {"name": "next", "typeName": "t", "isOptional": true}]}],
  "classificationDefs": [{"name": "PII"}]})";
constexpr std::string_view kEntity = R"({"typeName": "t", "guid": "-1", "labels": ["a"],
  "customAttributes": {"a": "b"}, "classifications": [{"typeName": "PII"}],
  "attributes": {"qualifiedName": "a", "name": "a", "count": 1, "at": 0, "next": {"guid": "-1"},
                 "part": {"parts": [{"sizes": {"a": 1.5}}]}}})";

MemorySession& tenant() {
  static auto* const made = new MemorySession;
  return *made;
}

// The tenant's one entity, which comes with the types.
graph::VertexId entity() {
  static const graph::VertexId id = [] {
    tenant().define(kTypes);
    return tenant().upsert(kEntity).created.at(0).id;
  }();
  return id;
}

void unless_refused(const std::function<void(Arena&)>& parse) {
  try {
    Arena arena;
    parse(arena);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

// As a record, an edge, a tag, a definition, the symbols and a change.
void read_cell(std::string_view bytes) {
  const graph::VertexId id = entity();
  unless_refused([&](Arena& arena) {
    const graph::Record record = graph::decode_record(id, bytes);
    const graph::Record again = graph::decode_record(id, graph::encode_record(record, arena));
    if (again != record) std::abort();
    const catalog::Entities entities{{{.record = &record}}};
    formats::EntityWriter(tenant(), arena).one(entities, {.ignore_relationships = true});
    catalog::directory_row(tenant().types().at(record.type), record, arena);
    catalog::provenance_of(record);
  });
  unless_refused([&](Arena&) {
    ByteReader reader(bytes);
    const Bytes column = reader.sized();
    graph::decode_edge(id, {column, bytes.substr(column.data() + column.size() - bytes.data())});
  });
  unless_refused([&](Arena&) { graph::decode_tagging({}, bytes); });
  unless_refused([&](Arena&) { types::decode_definition(bytes); });
  unless_refused([&](Arena&) { graph::Symbols::decode(bytes); });
}

void run_query(std::string_view text) {
  unless_refused([&](Arena&) {
    const search::dsl::Plan plan = search::dsl::plan_of(tenant(), {.query = text});
    search::dsl::for_each_row(tenant(), plan,
                              [](const graph::Record*, search::dsl::Cells, bool) {});
  });
  unless_refused([&](Arena& arena) { search::parse_text(tenant(), text, arena); });
}

void resolve_type_name(std::string_view name) {
  unless_refused([&](Arena&) {
    types::TypeDef def{.category = types::Category::Struct, .name = "fuzzed"};
    def.attributes.push_back({.name = "a", .type_name = std::string(name)});
    types::TypeDef named{.category = types::Category::Entity, .name = std::string(name)};
    types::Problems problems;
    types::Registry::resolve({def, named}, {}, problems);
  });
}

void open_envelope(std::string_view record) {
  namespace kafka = cli::kafka;
  std::string message(record);
  try {
    const kafka::Envelope envelope = kafka::read_envelope(record);
    if (envelope.is_compressed || envelope.is_piece()) {
      message = kafka::unpack(envelope.content, envelope.is_compressed, 1U << 20U);
    }
  } catch (const kafka::Unreadable&) {
    return;
  }
  unless_refused(
      [&](Arena& arena) { formats::read_hook_message(json::parse(message, arena), arena); });
  unless_refused(
      [&](Arena& arena) { formats::read_openlineage_events(json::parse(message, arena), arena); });
}

// The server hands over only valid UTF-8 without zero bytes.
bool is_text(std::string_view bytes) {
  bool is_valid = false;
  std::string quoted = "\"";
  for (const char c : bytes) quoted += c == '"' || c == '\\' || (c > 0 && c < ' ') ? ' ' : c;
  unless_refused([&](Arena& arena) { is_valid = json::parse(quoted + '"', arena).is_string(); });
  return is_valid;
}

struct Target {
  void (*run)(std::string_view);
  bool needs_text;
  std::vector<std::string> seeds;
};

const Target& chosen_target() {
  static const auto* const target = [] {
    Arena arena;
    const graph::Record record = catalog::read_record(tenant(), entity().first_guid, arena);
    const std::string message = cat(R"({"version": {"version": "1.0.0"}, "message": {"type": )",
                                    R"("ENTITY_CREATE_V2", "entities": {"entities": [)", kEntity,
                                    ", ", kEntity, ", ", kEntity, ", ", kEntity, "]}}}");
    const std::map<std::string_view, Target> targets{
        {"cells",
         {read_cell,
          false,
          {std::string(graph::encode_record(record, arena)),
           types::encode_definition(tenant().types().require("t").def)}}},
        {"dsl",
         {run_query,
          true,
          {R"(t as x where (name like "a*" or count >= 1) and x isa PII select name orderby at desc limit 1 offset 0)",
           "from t where next.name = ['a', 'b'] and has name groupby(name) select count(), "
           "sum(count) as n",
           R"(name:"a b" AND (c* OR -d~) count:[1 TO 2])"}}},
        {"types", {resolve_type_name, true, {"map<string, array<fuzzed>>"}}},
        {"envelopes",
         {open_envelope,
          false,
          {message, cli::kafka::pack(message, message.size() / 2 + 500).at(0),
           R"({"type": "ENTITY_CREATE", "entities": [{"typeName": "t", "id": {"id": "-1"}, "values": {}}]})",
           R"({"eventTime": "2024-03-01T12:00:00Z", "job": {"namespace": "a", "name": "b"}, "outputs":
               [{"namespace": "a", "name": "b", "facets": {"schema": {"fields": [{"name": "a"}]}}}]})"}}}};
    const char* name = std::getenv("METAGRAPH_FUZZ");
    return new Target(targets.at(name != nullptr ? name : ""));
  }();
  return *target;
}

}  // namespace

// In place of the program's, so that the seeds are the same in each run.
std::string cli::random_token(int bytes) { return std::string(bytes, 'a'); }

}  // namespace metagraph

// NOLINTBEGIN(readability-identifier-naming)

// Writes the seeds into the folder that the last argument names.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : metagraph::chosen_target().seeds) {
    std::ofstream(corpus / metagraph::cat("seed", ++number)) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const metagraph::Target& target = metagraph::chosen_target();
  if (target.needs_text && !metagraph::is_text(bytes)) return -1;
  target.run(bytes);
  return 0;
}

// NOLINTEND(readability-identifier-naming)
