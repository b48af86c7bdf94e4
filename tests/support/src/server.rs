//! A bare web server on localhost. It sets no special headers, and does not know the type of WebAssembly.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;

/// Serves each file from the first of `folders` that has it, until the process ends. Returns the origin.
pub fn serve(folders: Vec<PathBuf>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folders = folders.clone();
            // A browser opens connections ahead, and leaves them silent.
            std::thread::spawn(move || answer(stream, &folders));
        }
    });
    origin
}

fn answer(mut stream: TcpStream, folders: &[PathBuf]) -> Option<()> {
    let request: Vec<String> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (method, rest) = request.first()?.split_once(" /")?;
    let path = rest.split([' ', '?']).next().filter(|path| !path.contains("..") && !path.starts_with('/'))?;
    let file = folders.iter().find_map(|folder| std::fs::read(folder.join(path)).ok());
    let kind = match path.rsplit('.').next()? {
        "html" => "text/html",
        "js" => "text/javascript",
        _ => "application/octet-stream",
    };
    let (status, body) = file.map_or(("404 Not Found", Vec::new()), |bytes| ("200 OK", bytes));
    write!(stream, "HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n", body.len()).ok()?;
    stream.write_all(if method == "HEAD" { &[] } else { &body }).ok()
}
