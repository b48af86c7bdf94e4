# Sourced by the other scripts: finds and installs the system packages that they need.

TO_DRAW=(cc:build-essential libvulkan.so.1:libvulkan1 vulkan-driver:mesa-vulkan-drivers)
FOR_A_WINDOW=(
    libX11-xcb.so.1:libx11-xcb1 libxkbcommon-x11.so.0:libxkbcommon-x11-0 libXcursor.so.1:libxcursor1 libXi.so.6:libxi6
    libXrandr.so.2:libxrandr2
)
FOR_SOUND_AND_PADS=(pkg-config:pkg-config alsa.pc:libasound2-dev libudev.pc:libudev-dev)
FOR_GL=(libGL.so.1:libgl1 libEGL.so.1:libegl1 libEGL_mesa.so.0:libegl-mesa0 gl-driver:libgl1-mesa-dri)

# Mesa looks for Wayland there, and prints an error at each start if it is not set.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

is_installed() {
    case $1 in
        vulkan-driver) compgen -G '/usr/share/vulkan/icd.d/*.json' || compgen -G '/etc/vulkan/icd.d/*.json' ;;
        software-driver) compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' ;;
        gl-driver) compgen -G '/usr/lib*/*/dri/swrast_dri.so' || compgen -G '/usr/lib*/dri/swrast_dri.so' ;;
        chinese-font) compgen -G '/usr/share/fonts/*/wqy*' || [[ -n $(fc-list :lang=zh) ]] ;;
        *.pc) pkg-config --exists "${1%.pc}" ;;
        *.so.*) [[ $(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p) == *"$1 "* ]] ;;
        *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# Takes pairs of a library or program and its Debian package. On Debian and Ubuntu it installs what is missing, and on
# other kinds of Linux it names it. Other systems need nothing.
need() {
    [[ $(uname -s) == Linux ]] || return 0
    local pair missing=() as_root=()
    for pair in "$@"; do
        is_installed "${pair%:*}" || [[ " ${missing[*]} " == *" ${pair#*:} "* ]] || missing+=("${pair#*:}")
    done
    ((${#missing[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "These seem to be missing, by their Debian names. Install them if what follows fails: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # One unreachable source fails the update, although the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
