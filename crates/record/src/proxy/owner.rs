//! Whose program is at the other end of a connection on loopback, as Linux's `sock_diag` tells it.

use std::net::{Ipv4Addr, SocketAddr};

use rustix::net::{AddressFamily, RecvFlags, SendFlags, SocketType, netlink, recv, send, socket};

const SOCK_DIAG_BY_FAMILY: u16 = 20;
/// The place of `idiag_uid` in the answer.
const OWNER_AT: usize = 80;

/// False where the kernel does not tell even who owns our own end.
pub fn is_other_user(own: SocketAddr, peer: SocketAddr) -> bool {
    let ours = owner(own.port(), peer.port());
    ours.is_some() && ours != owner(peer.port(), own.port())
}

/// Reading `/proc/net/tcp` would take many milliseconds.
fn owner(local_port: u16, remote_port: u16) -> Option<u32> {
    let kernel = socket(
        AddressFamily::NETLINK,
        SocketType::DGRAM,
        Some(netlink::SOCK_DIAG),
    )
    .ok()?;
    send(
        &kernel,
        &question(local_port, remote_port),
        SendFlags::empty(),
    )
    .ok()?;
    let mut answer = [0; 1024];
    recv(&kernel, &mut answer[..], RecvFlags::DONTWAIT).ok()?;
    let is_found = answer[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes();
    let owner = *answer[OWNER_AT..].first_chunk()?;
    is_found.then_some(u32::from_ne_bytes(owner))
}

/// A `nlmsghdr` and an `inet_diag_req_v2` that ask for one socket.
fn question(local_port: u16, remote_port: u16) -> Vec<u8> {
    const LENGTH: u32 = 72;
    const IS_REQUEST: u16 = 1;
    const IPV4_AND_TCP: [u8; 4] = [2, 6, 0, 0];
    const ANY_STATE: [u8; 4] = [0xff; 4];
    const ANY_INTERFACE: [u8; 4] = [0; 4];
    const ANY_COOKIE: [u8; 8] = [0xff; 8];
    let address = [&Ipv4Addr::LOCALHOST.octets()[..], &[0; 12]].concat();
    let fields: [&[u8]; 12] = [
        &LENGTH.to_ne_bytes(),
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &IS_REQUEST.to_ne_bytes(),
        &[0; 8],
        &IPV4_AND_TCP,
        &ANY_STATE,
        &local_port.to_be_bytes(),
        &remote_port.to_be_bytes(),
        &address,
        &address,
        &ANY_INTERFACE,
        &ANY_COOKIE,
    ];
    fields.concat()
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn only_a_connection_of_our_own_passes() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let own = listener.local_addr().unwrap();
        let _client = TcpStream::connect(own).unwrap();
        let (_accepted, peer) = listener.accept().unwrap();
        // Some kernels are built without `sock_diag`.
        if owner(own.port(), peer.port()).is_none() {
            return assert!(!is_other_user(own, peer));
        }
        let user = rustix::process::geteuid().as_raw();
        assert_eq!(owner(peer.port(), own.port()), Some(user));
        assert!(!is_other_user(own, peer));
        assert!(is_other_user(own, (Ipv4Addr::LOCALHOST, 1).into()));
    }
}
