// export(), which gives a row at a time, so that a cursor over it needs no temporary file.

#include "metagraph/formats/export_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

// Each batch is read in a session of its own, under the snapshot of the calling statement.
class Export {
 public:
  explicit Export(Call& call) : tenant_(call.tenant()) {
    const formats::ExportOrigin origin{role_name(GetUserId()), tenant_, current_time() / 1000,
                                       call.bigint(1)};
    const json::Value request = call.json_or_null(0);
    with_session(tenant_, Purpose::Read, catalog::Privileges{catalog::Privilege::Export},
                 [&](catalog::Session& session) { writer_.emplace(session, request, origin); });
  }

  // nullptr after the last.
  HeapTuple next(TupleDesc columns) {
    while (parts_.empty() && !writer_->done()) {
      check_for_interrupts();
      reading(tenant_, [&](catalog::Session& session) { parts_ = writer_->next(session); });
    }
    if (parts_.empty()) return nullptr;
    const formats::ExportPart& part = parts_.front();
    const std::array<Field, 4> fields{part.kind, part.guid, part.entities,
                                      std::string_view(part.text)};
    Arena scratch;
    HeapTuple row = guarded([&] {
      std::array<Datum, fields.size()> values{};
      std::array<bool, fields.size()> nulls{};
      for (std::size_t i = 0; i < fields.size(); ++i) {
        values[i] = fields[i].datum(scratch);
        nulls[i] = fields[i].is_null();
      }
      return heap_form_tuple(columns, values.data(), nulls.data());
    });
    parts_.pop_front();
    return row;
  }

 private:
  std::string tenant_;
  std::optional<formats::ExportWriter> writer_;
  std::deque<formats::ExportPart> parts_;
};

// An abort ends no function, so its state goes with the call's memory.
void begin_export(FunctionCallInfo fcinfo) {
  FuncCallContext* context = SRF_FIRSTCALL_INIT();
  MemoryContext caller_memory = MemoryContextSwitchTo(context->multi_call_memory_ctx);
  get_call_result_type(fcinfo, nullptr, &context->tuple_desc);
  BlessTupleDesc(context->tuple_desc);
  auto* cleanup = static_cast<MemoryContextCallback*>(palloc(sizeof(MemoryContextCallback)));
  MemoryContextSwitchTo(caller_memory);
  context->user_fctx = at_border([&] {
    Call call(fcinfo);
    return new Export(call);
  });
  *cleanup = {[](void* state) { delete static_cast<Export*>(state); }, context->user_fctx, nullptr};
  MemoryContextRegisterResetCallback(context->multi_call_memory_ctx, cleanup);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {
PG_FUNCTION_INFO_V1(metagraph_export);
Datum metagraph_export(PG_FUNCTION_ARGS) {
  if (SRF_IS_FIRSTCALL()) begin_export(fcinfo);
  FuncCallContext* context = SRF_PERCALL_SETUP();
  HeapTuple row = at_border(
      [&] { return static_cast<Export*>(context->user_fctx)->next(context->tuple_desc); });
  if (row == nullptr) SRF_RETURN_DONE(context);
  SRF_RETURN_NEXT(context, HeapTupleGetDatum(row));
}
}
#pragma GCC visibility pop

}  // namespace metagraph::pg
