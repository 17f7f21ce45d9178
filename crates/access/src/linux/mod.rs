//! AT-SPI: finding the browsers on the accessibility bus.

mod bus;
mod nodes;
mod wire;

use std::io;
use std::time::Instant;

use crate::{Backend, Described, Detail, Error, Source, Window, names_browser};
use bus::Bus;
use nodes::Ask;
use wire::{Argument, Call, Message};

const ACTIVE: u32 = 1 << 1;
const ICONIFIED: u32 = 1 << 15;
const SHOWING: u32 = 1 << 25;

pub(crate) struct AtSpi {
    session: Option<Bus>,
    /// The accessibility bus, then a direct connection to each browser that offers one.
    buses: Vec<Bus>,
    browsers: Vec<Object>,
}

#[derive(Clone)]
pub(crate) struct Object {
    bus: usize,
    owner: String,
    path: String,
}

impl AtSpi {
    pub fn connect(deadline: Instant) -> Result<Self, Error> {
        let mut session = Bus::session(deadline).ok();
        let announced = || {
            let name = "org.a11y.Bus";
            let call = Call {
                destination: name,
                path: "/org/a11y/bus",
                interface: name,
                member: "GetAddress",
                arguments: &[],
            };
            session.as_mut()?.call(call).ok()??.text()
        };
        let address = std::env::var("AT_SPI_BUS_ADDRESS")
            .ok()
            .or_else(announced)
            .ok_or(Error::NoPermission)?;
        let mut bus = Bus::join(&address, deadline).map_err(|_| Error::NoPermission)?;
        let mut browsers = find_browsers(&mut bus)?;
        let mut direct = Vec::new();
        for browser in &mut browsers {
            let address =
                bus.call(Ask::DirectAddress.of(browser))?.and_then(|mut reply| reply.text());
            // A sandboxed browser's socket is out of reach. The daemon is slower, but always there.
            if let Some(peer) = address.and_then(|address| Bus::peer(&address, deadline).ok()) {
                direct.push(peer);
                browser.bus = direct.len();
            }
        }
        Ok(Self { session, buses: [bus].into_iter().chain(direct).collect(), browsers })
    }

    fn bus(&mut self, object: &Object) -> Result<&mut Bus, Error> {
        self.buses.get_mut(object.bus).ok_or_else(|| Error::unreadable("the connection is gone"))
    }
}

impl Backend for AtSpi {
    type Handle = Object;
    const SOURCE: Source = Source::AtSpi;

    /// Linux has no permission as such. What can be missing is the bus, or the browser's place on it.
    fn check_permission(&mut self) -> Result<(), Error> {
        let is_shut_out =
            self.browsers.is_empty() && self.session.as_mut().and_then(has_browser).is_some();
        if is_shut_out { Err(Error::NoPermission) } else { Ok(()) }
    }

    fn windows(&mut self) -> Result<Vec<(Window, Object)>, Error> {
        if self.browsers.is_empty() {
            return Err(Error::NotRunning);
        }
        let mut windows = Vec::new();
        for browser in self.browsers.clone() {
            let bus = self.bus(&browser)?;
            // Chrome takes this question as the sign that assistive technology is listening.
            bus.call(Ask::Attributes.of(&browser))?;
            for frame in browser.children(bus.call(Ask::Children.of(&browser))?).unwrap_or_default()
            {
                let states = bus
                    .call(Ask::States.of(&frame))?
                    .and_then(|mut reply| reply.array(4, Message::number));
                let states = states.and_then(|words| words.first().copied()).unwrap_or(SHOWING);
                let minimised = states & ICONIFIED != 0 || states & SHOWING == 0;
                windows.push((
                    Window { active: states & ACTIVE != 0, minimised, documents: Vec::new() },
                    frame,
                ));
            }
        }
        Ok(windows)
    }

    fn describe(
        &mut self,
        objects: &[Object],
        detail: Detail,
    ) -> Result<Vec<Option<Described<Object>>>, Error> {
        let Some(first) = objects.first() else { return Ok(Vec::new()) };
        Ok(nodes::describe(self.bus(first)?, objects, detail)?)
    }

    fn scroll(&mut self, object: &Object, to: [f32; 2]) -> Result<bool, Error> {
        let arguments = &[
            Argument::Unsigned(nodes::SCREEN),
            Argument::Signed(to[0] as i32),
            Argument::Signed(to[1] as i32),
        ];
        let call = Call { member: "ScrollToPoint", arguments, ..Ask::Extents.of(object) };
        Ok(self.bus(object)?.call(call)?.is_some())
    }
}

impl Object {
    fn children(&self, reply: Option<Message>) -> Option<Vec<Self>> {
        let pairs = reply?.pairs()?.into_iter().filter(|(_, path)| !path.ends_with("/null"));
        Some(pairs.map(|(owner, path)| Self { bus: self.bus, owner, path }).collect())
    }
}

/// Programs are told by their process. Asking each for its name would wait on any that is frozen.
fn find_browsers(bus: &mut Bus) -> io::Result<Vec<Object>> {
    let desktop = Object {
        bus: 0,
        owner: "org.a11y.atspi.Registry".into(),
        path: "/org/a11y/atspi/accessible/root".into(),
    };
    let mut programs = desktop.children(bus.call(Ask::Children.of(&desktop))?).unwrap_or_default();
    programs.retain(|program| match command_line(bus, &program.owner) {
        Some(command) if !command.contains("dbus-proxy") => is_browser(&command),
        // Flatpak's proxy stands between, or the process is in another namespace.
        _ => {
            let name = bus
                .call(Ask::Name.of(program))
                .ok()
                .flatten()
                .and_then(|mut reply| reply.text_variant());
            name.is_some_and(|name| names_browser(&name))
        }
    });
    Ok(programs)
}

fn has_browser(session: &mut Bus) -> Option<String> {
    let names = session.ask_daemon("ListNames", &[]).ok()??.array(4, Message::text)?;
    names.into_iter().find(|name| {
        name.starts_with(':') && command_line(session, name).is_some_and(|line| is_browser(&line))
    })
}

fn command_line(bus: &mut Bus, owner: &str) -> Option<String> {
    let process =
        bus.ask_daemon("GetConnectionUnixProcessID", &[Argument::Text(owner)]).ok()??.number()?;
    std::fs::read(format!("/proc/{process}/cmdline"))
        .ok()
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn is_browser(command: &str) -> bool {
    let program = command
        .split('\0')
        .next()
        .and_then(|first| first.split(" -").next()?.split(" http").next());
    !command.contains("--headless")
        && program.and_then(|path| path.rsplit('/').next()).is_some_and(names_browser)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock => Self::Timeout,
            _ => Self::unreadable(error),
        }
    }
}
