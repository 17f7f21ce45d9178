// One gesture does one thing. A button often turns into its opposite, or makes way for another, after the first click.

const CONTROLS = "button, a, .button";

export function ignoreRepeats(): void {
  const ignore = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isOnControl = ({ target }: Event) => target instanceof Element && target.closest(CONTROLS) !== null;
  let beganOnControl = false;
  const onMouse = (event: MouseEvent) => {
    if (event.type === "mousedown" && event.detail === 1) beganOnControl = isOnControl(event);
    if (event.detail > 1 && (beganOnControl || isOnControl(event))) ignore(event);
  };
  for (const type of ["mousedown", "mouseup", "click"] as const) addEventListener(type, onMouse, true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && isOnControl(event) && ignore(event),
    true,
  );
}
