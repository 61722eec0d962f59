import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** A row of validate_types. */
export interface Finding {
  severity: "error" | "warning";
  type_name: string | null;
  attribute: string | null;
  message: string;
  hint: string | null;
}

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return [...new Map(findings.map((each) => [each.message, each])).values()].map(
    ({ severity, message, hint }) => (
      <p key={message} className={`finding ${severity}`} role="alert">
        {severity === "error" ? <CircleAlert /> : <TriangleAlert />}
        <span className="sentence">
          {message}. {hint}
        </span>
      </p>
    ),
  );
}
