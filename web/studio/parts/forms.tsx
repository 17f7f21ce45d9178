// Forms, dialogs and menus.

import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../task";
import { Problem } from "./feedback";
import { Icon, IconButton } from "./icon";

export type FieldOf = (name: string) => string;

interface Value {
  value: string;
  onValue(value: string): void;
}

/** A submit handler that is given the form's fields by name. */
export function submitted(handle: (field: FieldOf, form: HTMLFormElement) => unknown) {
  return (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    handle((name) => String(fields.get(name) ?? ""), event.currentTarget);
  };
}

/** The properties of a control that shows a value and reports each change. */
export function bound(value: string, onValue: (value: string) => void) {
  return {
    value,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onValue(currentTarget.value),
  };
}

/** With one row it submits like an `input`, which would drop a value's line breaks, and Shift+Enter adds one. */
export function TextField({
  value,
  onValue,
  rows = 1,
  ...rest
}: Value & JSX.TextareaHTMLAttributes<HTMLTextAreaElement>) {
  const submit = (event: JSX.TargetedKeyboardEvent<HTMLTextAreaElement>) => {
    const isSubmit = rows === 1 ? !event.shiftKey : event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || !isSubmit || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) event.currentTarget.form?.requestSubmit();
  };
  return (
    <textarea
      class={rows === 1 ? "lines" : "lines tall"}
      rows={rows}
      onKeyDown={submit}
      {...bound(value, onValue)}
      {...rest}
    />
  );
}

export function Tick({
  children,
  checked,
  onChange,
}: {
  children: ComponentChildren;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

/** A list of options, whose last entry lets the person type another. */
export function OpenChoice({
  label,
  options,
  value,
  onValue,
  required,
}: Value & { label: string; options: string[]; required?: boolean }) {
  const [wantsOther, setOther] = useState(false);
  const isOther = wantsOther || (value !== "" && !options.includes(value));
  const choose = (chosen: string) => {
    setOther(chosen === "other");
    onValue(options[Number.parseInt(chosen, 10)] ?? "");
  };
  return (
    <>
      <label>
        {label}
        <select
          required={required}
          {...bound(isOther ? "other" : value && String(options.indexOf(value)), choose)}
        >
          <option value="">Choose...</option>
          {options.map(
            (option, index) =>
              option && (
                <option key={option} value={index}>
                  {option}
                </option>
              ),
          )}
          <option value="other">Something else...</option>
        </select>
      </label>
      {isOther && (
        <input aria-label={`Something else for ${label}`} required={required} {...bound(value, onValue)} />
      )}
    </>
  );
}

export function Segments<Title extends string>({
  titles,
  chosen,
  onChoose,
}: {
  titles: readonly Title[];
  chosen: NoInfer<Title>;
  onChoose(title: NoInfer<Title>): void;
}) {
  return (
    <div class="segments">
      {titles.map((title) => (
        <button key={title} type="button" aria-pressed={title === chosen} onClick={() => onChoose(title)}>
          {title}
        </button>
      ))}
    </div>
  );
}

interface Dialog {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Modal({ title, onClose, children }: Dialog) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    shown?.querySelector<HTMLElement>("input,select,textarea,.primary")?.focus();
    // Closing gives the focus back.
    return () => shown?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={(event) => event.target === dialog.current && onClose()}
    >
      <div class="row">
        <h2 class="grow">{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

/** It closes once `onSubmit` has gone well. Otherwise it says why, and keeps what was typed. */
export function FormDialog({
  action,
  onSubmit,
  children,
  ...dialog
}: Dialog & { action: string; onSubmit(field: FieldOf): Promise<unknown> }) {
  const task = useTask<void>();
  const submit = (field: FieldOf) => task.busy || task.start(() => onSubmit(field).then(dialog.onClose));
  return (
    <Modal {...dialog}>
      <form class="stack" onSubmit={submitted(submit)}>
        {children}
        <Problem error={task.error} />
        <button type="submit" class="primary" aria-disabled={task.busy}>
          {task.busy && <span class="spinner" />}
          {action}
        </button>
      </form>
    </Modal>
  );
}

/** A button that shows the actions that are seldom needed. */
export function Menu({ label, actions }: { label: string; actions: Record<string, () => unknown> }) {
  const [id, list] = [useId(), useRef<HTMLDivElement>(null)];
  const place = ({ currentTarget }: JSX.TargetedMouseEvent<HTMLElement>) => {
    const { top, right, bottom } = currentTarget.getBoundingClientRect();
    const [isLow, isLeft] = [bottom > innerHeight * 0.6, right < 240];
    const inset = [
      isLow ? null : bottom + 4,
      isLeft ? null : innerWidth - right,
      isLow ? innerHeight - top + 4 : null,
      isLeft ? 8 : null,
    ];
    list.current?.style.setProperty(
      "inset",
      inset.map((pixels) => (pixels === null ? "auto" : `${pixels}px`)).join(" "),
    );
  };
  return (
    <>
      <button
        type="button"
        class="quiet square"
        title={label}
        aria-label={label}
        popovertarget={id}
        onClick={place}
      >
        <Icon name="more" />
      </button>
      <div ref={list} id={id} class="menu" popover="auto">
        {Object.entries(actions).map(([title, act]) => (
          <button key={title} type="button" popovertarget={id} popovertargetaction="hide" onClick={act}>
            {title}
          </button>
        ))}
      </div>
    </>
  );
}

export function FileButton({
  children,
  onFiles,
  primary,
  ...rest
}: {
  children: string;
  onFiles(files: File[]): void;
  primary?: boolean;
  accept?: string;
  multiple?: boolean;
  disabled?: boolean;
  required?: boolean;
  "aria-label"?: string;
}) {
  const chosen = ({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>) => {
    const files = Array.from(currentTarget.files ?? []);
    currentTarget.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <label class={primary ? "button primary" : "button"}>
      {children}
      <input type="file" class="unseen" onChange={chosen} {...rest} />
    </label>
  );
}
