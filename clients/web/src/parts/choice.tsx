import "./choice.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<Option> {
  legend: string;
  options: readonly Option[];
  value: Option | undefined;
  label: (option: Option) => ComponentChildren;
  onChange: (option: Option) => void;
  /** A line under the options, about the chosen one. */
  hint?: string;
  class?: string;
}

/** Radio buttons, drawn as tiles. */
export function Choice<Option extends string | number>(props: Props<Option>) {
  const id = useId();
  return (
    <fieldset class={`choice ${props.class ?? ""}`} aria-describedby={props.hint && id}>
      <legend class="caption">{props.legend}</legend>
      <div class="options">
        {props.options.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={id}
              value={option}
              checked={option === props.value}
              onChange={() => props.onChange(option)}
            />
            {props.label(option)}
          </label>
        ))}
      </div>
      {props.hint && (
        <p id={id} class="hint">
          {props.hint}
        </p>
      )}
    </fieldset>
  );
}
